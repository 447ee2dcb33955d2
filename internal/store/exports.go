package store

// Receipt is a posting that moved cash to or from an account. Its amount is negative for money that went back.
type Receipt struct {
	ID int64
	Posting
}

// ReceiptsAfter returns a page of a period's receipts, in the order of booking.
func (tx *Tx) ReceiptsAfter(id int64, p Period, limit int) ([]Receipt, error) {
	return all(tx, func(r *Receipt) []any {
		return []any{&r.ID, &r.Source, &r.Reference, &r.Kind, &r.AccountID, &r.Channel, &r.Amount.Minor, &r.Amount.Currency, &r.At}
	}, `SELECT p.id, p.source, p.reference, p.kind, p.account_id, p.channel, e.amount, p.currency, p.at`+fromEntries+
		`WHERE p.id > $1 AND p.at + 0 BETWEEN $2 AND $3 AND e.book = 'cash' AND p.kind <> 'commission' ORDER BY p.id LIMIT $4`, id, p.From, p.Through, limit)
}

// EventsIn returns a page of a period's events, in the order of the log.
func (tx *Tx) EventsIn(afterID int64, p Period, limit int) ([]Event, error) {
	return all(tx, eventFields, selectEvents+`WHERE id > $1 AND at BETWEEN $2 AND $3 ORDER BY id LIMIT $4`, afterID, p.From, p.Through, limit)
}
