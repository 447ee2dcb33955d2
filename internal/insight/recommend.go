package insight

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// recommend advises on every account, sampled or not.
func (a *analysis) recommend() []finding {
	advice, accounts := map[int]store.Recommendation{}, map[int]int{}
	for _, group := range a.groups() {
		advice[group] = a.adviseGroup(group)
	}
	for _, b := range a.book.Borrowers {
		group := a.groupOf(b)
		r := advice[group]
		if a.summary.ModelBeatsRate && len(b.Contacts) > 0 {
			r.VoiceChance, r.SMSChance, r.EmailChance = a.offer(b, policy.Voice, r.Time), a.offer(b, policy.SMS, r.Time), a.offer(b, policy.Email, r.Time)
		}
		for _, r.AccountID = range b.Accounts {
			a.advice = append(a.advice, r)
		}
		accounts[group] += len(b.Accounts)
	}
	return []finding{a.showAdvice(advice, accounts)}
}

// groupOf returns the segment that a borrower more likely than not belongs to, or else everyone.
func (a *analysis) groupOf(b history.Borrower) int {
	if len(a.names) < 2 || len(b.Contacts) == 0 {
		return everyone
	}
	if chances := a.segments.Posterior(tally(b, a.book.End)); floats.Max(chances) > .5 {
		return floats.MaxIdx(chances)
	}
	return everyone
}

// offer returns the model's chance on a channel that it has seen enough of, or else 0.
func (a *analysis) offer(b history.Borrower, channel policy.Channel, when store.TimeOfDay) float64 {
	if seen := a.forecaster.plain[channel]; seen.Sum < leastCases {
		return 0
	}
	if when == store.Evening {
		return a.chance(b, channel, history.Evening)
	}
	return a.chance(b, channel, history.Afternoon)
}

func (a *analysis) adviseGroup(group int) store.Recommendation {
	r := store.Recommendation{Segment: a.groupName(group), Time: store.AnyTime}
	evening, reminders := a.effectOf(eveningCall, group), a.effectOf(reminder, group)
	if evening.isClear() {
		if r.Time = store.Daytime; evening.Value > 1 {
			r.Time = store.Evening
		}
	}
	r.Remind = reminders.mayHelp()
	r.Reason = strings.Join([]string{
		evening.reason("Time", "%s of evening calls were answered, against %s by day"),
		a.adviseChannel(&r, group),
		reminders.reason("Reminder", "%s of promises were kept with one, against %s without"),
	}, " ")
	return r
}

// mayHelp is false only if the interval rules out a large gain, as a wide one is no evidence against.
func (e effect) mayHelp() bool {
	const largeGain = 2
	return !e.measured || e.Low > 1 || e.High >= largeGain
}

func (e effect) reason(topic, comparison string) string {
	if !e.measured {
		return topic + ": " + notEnough + "."
	}
	without, with := e.cases.Rates()
	reason := topic + ": " + fmt.Sprintf(comparison, percent(with), percent(without))
	if !e.isClear() {
		reason += ", no clear difference"
	}
	return reason + "."
}

// adviseChannel picks the channel after which most was paid, and returns the reason.
func (a *analysis) adviseChannel(r *store.Recommendation, group int) string {
	best, channel, noun := a.effectOf(textMessage, group), policy.SMS, "texts"
	if e := a.effectOf(email, group); e.measured && e.Value > best.Value {
		best, channel, noun = e, policy.Email, "emails"
	}
	if best.measured {
		if r.Channel, r.ChannelProven = policy.Voice, best.isClear(); best.Value > 1 {
			r.Channel = channel
		}
		return best.reason("Channel", "%s of "+noun+" led to a payment, against %s of calls")
	}
	used := map[policy.Channel]int{"": leastCases}
	for _, b := range a.sample {
		for _, c := range b.Contacts {
			if !a.judged(c) {
				continue
			}
			if used[c.Channel]++; used[c.Channel] > used[r.Channel] {
				r.Channel = c.Channel
			}
		}
	}
	if r.Channel == "" {
		return "Channel: " + notEnough + "."
	}
	return "Channel: the one most used; not enough yet to compare."
}

func channelName(channel policy.Channel) string {
	if channel == "" {
		return "any"
	}
	return string(channel)
}

func (a *analysis) showAdvice(advice map[int]store.Recommendation, accounts map[int]int) finding {
	f := finding{name: "advice", title: "What to do next", table: columns("Group", "Accounts", "Time", "Channel", "Reminder", "Reason")}
	bars := chart.Rows{X: chart.Axis{Label: "Accounts"}}
	var evenings, reminders int
	for _, group := range a.groups() {
		r, n := advice[group], accounts[group]
		if n == 0 {
			continue
		}
		if group == everyone && len(a.names) > 1 {
			r.Segment = "Not yet placed"
		}
		f.table.add(r.Segment, whole(n), string(r.Time), channelName(r.Channel), yesNo(r.Remind), r.Reason)
		bars.Rows = append(bars.Rows, chart.Row{Label: r.Segment, Value: float64(n), Muted: group == everyone})
		if r.Time == store.Evening {
			evenings += n
		}
		if r.Remind {
			reminders += n
		}
	}
	if !a.effectOf(eveningCall, everyone).measured && !a.effectOf(reminder, everyone).measured && !a.effectOf(textMessage, everyone).measured && !a.effectOf(email, everyone).measured {
		return f.lacking("a measured effect of time, channel or reminders. Until then accounts are worked as usual")
	}
	f.chart = bars
	f.sentence = fmt.Sprintf("Of %s accounts, call %s in the evening and remind %s of their promises. The contact rules may still refuse, and advice never sets an amount.",
		count(len(a.advice)), count(evenings), count(reminders))
	return f
}

func adviceTable(advice []store.Recommendation) Table {
	table := columns("Account", "Segment", "Time", "Channel", "Reminder", "Reason", "Chance by call", "Chance by text", "Chance by email")
	offered := func(chance float64) string {
		if chance == 0 {
			return ""
		}
		return decimal(chance, 3)
	}
	for _, r := range advice {
		table.add(r.AccountID, r.Segment, string(r.Time), channelName(r.Channel), yesNo(r.Remind), r.Reason, offered(r.VoiceChance), offered(r.SMSChance), offered(r.EmailChance))
	}
	return table
}
