package insight

import (
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
)

// Where a borrower stands.
const (
	notYetReached = iota
	active
	recovered
	escalated
	standings
)

func firstReached(b history.Borrower) time.Time {
	if i := slices.IndexFunc(b.Contacts, history.Contact.Reached); i >= 0 {
		return b.Contacts[i].Replies[0].At
	}
	return time.Time{}
}

func standingAt(b history.Borrower, t time.Time) int {
	by := func(at time.Time) bool { return !at.IsZero() && !at.After(t) }
	switch {
	case by(b.RecoveredAt):
		return recovered
	case by(b.EscalatedAt):
		return escalated
	case by(firstReached(b)):
		return active
	}
	return notYetReached
}

// traceFlow counts the whole book, with those who were never contacted.
func (a *analysis) traceFlow() []finding {
	const mostPoints = 100
	names := [standings]string{"Not yet reached", "Active", "Recovered", "Escalated"}
	f := finding{name: "flow", title: "How the book moves", table: columns(append([]string{"Date"}, names[:]...)...)}
	start := a.book.End
	for _, b := range a.sample {
		if b.Contacts[0].At.Before(start) {
			start = b.Contacts[0].At
		}
	}
	days := int(a.book.End.Sub(start) / history.Day)
	if len(a.sample) < leastCases || days < 7 {
		return []finding{f.lacking("%d contacted borrowers and a week of history", leastCases), a.measureLoad()}
	}
	series, step := make([]chart.Series, standings), days/mostPoints+1
	var counts [standings]float64
	for day := days % step; day <= days; day += step {
		at := a.book.End.Add(time.Duration(day-days) * history.Day)
		counts = [standings]float64{}
		for _, b := range a.book.Borrowers {
			counts[standingAt(b, at)]++
		}
		f.table.add(at.UTC().Format(time.DateOnly), whole(counts[0]), whole(counts[1]), whole(counts[2]), whole(counts[3]))
		for i, n := range counts {
			series[i] = chart.Series{Name: names[i], X: append(series[i].X, float64(day)), Y: append(series[i].Y, n/float64(len(a.book.Borrowers)))}
		}
	}
	share := func(standing int) string { return percent(counts[standing] / float64(len(a.book.Borrowers))) }
	f.chart = chart.Lines{X: chart.Axis{Label: "Days since the first contact"}, Y: chart.Axis{Label: "Share of borrowers", Percent: true}, Series: series}
	f.sentence = fmt.Sprintf("After %d days, %s of all borrowers have paid in full, %s are in talks or paying, %s are out of the agent's hands and %s have not been reached.",
		days, share(recovered), share(active), share(escalated), share(notYetReached))
	return []finding{f, a.measureLoad()}
}

// measureLoad multiplies the reach rate, the contacts a day and the days active, all while borrowers are active.
func (a *analysis) measureLoad() finding {
	f := finding{name: "load", title: "The load of an active borrower", table: columns("Reach rate", "Contacts a day", "Days active", "Load")}
	var reached, days stats.Mean
	for _, b := range a.sample {
		from, until := firstReached(b), a.book.End
		for _, end := range []time.Time{b.RecoveredAt, b.EscalatedAt} {
			if !end.IsZero() && end.Before(until) {
				until = end
			}
		}
		if from.IsZero() || until.Before(from) {
			continue
		}
		days.Add(float64(until.Sub(from)) / float64(history.Day))
		for _, c := range b.Contacts {
			if c.At.After(from) && !c.At.After(until) {
				reached.Add(stats.Indicator(c.Reached()))
			}
		}
	}
	if min(days.N, reached.N) < leastCases {
		return f.lacking("%d borrowers who were reached, and as many later contacts", leastCases)
	}
	perDay := reached.N / days.Sum
	load := reached.Value() * perDay * days.Value()
	f.table.add(percent(reached.Value()), decimal(perDay, 2), decimal(days.Value(), 1), decimal(load, 1))
	f.sentence = fmt.Sprintf("Once reached, a borrower has so far taken %.1f more conversations (rate × contacts × duration). "+
		"The formula is borrowed from epidemics, but this is no epidemic: debt does not spread, and 1 is no threshold.", load)
	return f
}
