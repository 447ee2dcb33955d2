package synthetic

// How a text and an email compare with a call as a way to be noticed. These are guesses: no published figure was planted.
const textShare, emailShare = 0.35, 0.12

// AnswersText reports whether they reply to a text.
func (b *Borrower) AnswersText() bool { return b.notices(textShare) }

// OpensEmail reports whether they follow an email's link.
func (b *Borrower) OpensEmail() bool { return b.notices(emailShare) }

func (b *Borrower) notices(share float64) bool {
	return b.random.Float64() < share*(b.Segment.AnswersDay+b.Segment.AnswersEvening)/2
}

// Elaborates reports whether they go on from an objection to a request, such as for a call at another time.
func (b *Borrower) Elaborates() bool { return b.random.IntN(3) == 0 }
