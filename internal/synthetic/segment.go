// Package synthetic invents borrowers whose habits are known, so that an
// analysis or a contact strategy can be scored against the truth.
package synthetic

import "time"

// Reply is what a borrower says once they are on the line.
type Reply int

// The replies.
const (
	PaysNow Reply = iota
	Promises
	Objects
	Refuses
	AsksForPerson
	Disputes
	replyCount
)

// Segment is the habits that a kind of borrower is planted with.
type Segment struct {
	Name string
	// Share is its part of the population.
	Share float64
	// AnswersDay and AnswersEvening are the chances of picking up before and from 17:00.
	AnswersDay, AnswersEvening float64
	// Replies is the chance of each Reply.
	Replies [replyCount]float64
	// KeepsPromise is the chance without a reminder, and ReminderAdds what one adds to it.
	KeepsPromise, ReminderAdds float64
	MeanPayDelay               time.Duration
	// LogBalance is the mean logarithm of the balance, in major units.
	LogBalance float64
}

// Segments returns the four planted segments, with the parameters that SettleWise published.
func Segments() []Segment {
	type replies = [replyCount]float64
	return []Segment{
		{"prompt_payer", .30, .68, .72, replies{.46, .36, .09, .06, .02, .01}, .78, .03, 30 * time.Minute, 8.3},
		{"delayed_responsive", .30, .32, .72, replies{.16, .58, .14, .08, .025, .015}, .42, .32, 2 * time.Hour, 8.6},
		{"hardship", .20, .46, .50, replies{.08, .36, .40, .09, .04, .03}, .33, .22, 4 * time.Hour, 8.9},
		{"avoidant", .20, .12, .17, replies{.10, .32, .12, .38, .04, .04}, .24, .04, 8 * time.Hour, 8.5},
	}
}
