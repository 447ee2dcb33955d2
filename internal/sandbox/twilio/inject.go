package twilio

// Failure is a way for a REST request to go wrong.
type Failure struct {
	// Status and Code are the answer to a request that has no effect.
	// Code defaults to 20000 plus Status, as in Twilio's 20429.
	Status, Code int
	// Drop carries the request out instead, and closes the connection unanswered.
	Drop bool
}

// FailNext makes the next REST requests fail, one for each failure.
func (t *Twilio) FailNext(failures ...Failure) {
	t.update(func() { t.failures = append(t.failures, failures...) })
}

// UndeliverNext makes the next text sent through the REST API end undelivered, with an error code such as 30003.
func (t *Twilio) UndeliverNext(code int) {
	t.update(func() { t.undelivered = append(t.undelivered, code) })
}

// DeliverTwice repeats every webhook from now on. Answers that differ are a Fault.
func (t *Twilio) DeliverTwice(twice bool) {
	t.update(func() { t.twice = twice })
}

// SetStaff says how transfers are picked up. At first a Person does, and presses 1 if asked for a key.
func (t *Twilio) SetStaff(pickup Pickup) {
	t.update(func() { t.staff = pickup })
}

// shift removes and returns the head of a queue.
func shift[T any](queue *[]T) (head T, ok bool) {
	if len(*queue) == 0 {
		return head, false
	}
	head, *queue = (*queue)[0], (*queue)[1:]
	return head, true
}
