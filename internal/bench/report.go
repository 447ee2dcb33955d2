package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

const ours, peer = "Settleline", "Pipecat"

// result is what was seen of one server. Whatever was not measured is empty.
type result struct {
	name                     string
	answers                  []answered
	transcriptions, overruns int64
	lone, crowd              crowded
}

type report struct {
	servers []result
	local   []answered
}

// figure is a table's cell. It is blank if its text is empty.
type figure struct {
	value float64
	text  string
}

// row is one line of the comparison. If it has a target, the ratio of our figure to Pipecat's is set beside it.
type row struct {
	label, target string
	of            func(result) figure
}

func timed(a answered) bool       { return !a.clip.paused }
func hasPause(a answered) bool    { return a.clip.paused }
func isZIP(a answered) bool       { return timed(a) && a.clip.Kind == zipCode }
func isBirthDate(a answered) bool { return a.clip.Kind == birthDate }
func wasCutOff(a answered) bool   { return a.cutOff }
func wasBroken(a answered) bool   { return a.broken }
func wasVerified(a answered) bool { return a.verified }
func wasIgnored(a answered) bool  { return a.gap >= replyLimit }

func rows() []row {
	return []row{
		{"Median gap after a ZIP code", "at most 0.6", func(r result) figure { return percentile(gaps(r.answers, isZIP), 50) }},
		{"Median gap after a birth date", "at most 0.8", func(r result) figure { return percentile(gaps(r.answers, isBirthDate), 50) }},
		{"p95 gap", "at most 0.9", func(r result) figure { return percentile(gaps(r.answers, timed), 95) }},
		{"Cut off by a pause inside a ZIP code", "", func(r result) figure { return share(r.answers, hasPause, wasCutOff) }},
		{"Cut off with no pause added", "", func(r result) figure { return share(r.answers, timed, wasCutOff) }},
		{"Answers with no reply", "", func(r result) figure { return share(r.answers, timed, wasIgnored) }},
		{"Replies with a break in them", "", func(r result) figure { return share(r.answers, timed, wasBroken) }},
		{"Transcriptions that took over 250 ms", "", func(r result) figure { return fraction(int(r.overruns), int(r.transcriptions)) }},
		{"Calls at once", "", func(r result) figure { return number("%.0f", float64(r.crowd.calls)) }},
		{"Cores used by the server", "", func(r result) figure { return number("%.2f", r.crowd.cores) }},
		{"Cores used by the load generator", "", func(r result) figure { return number("%.2f", r.crowd.ownCores) }},
		{"Calls per core", "at least 30", func(r result) figure { return number("%.0f", float64(r.crowd.calls)/r.crowd.cores) }},
		{"Memory per call", "at most 0.01", func(r result) figure {
			return number("%.2f MB", float64(r.crowd.resident-r.lone.resident)/1e6/float64(r.crowd.calls-1))
		}},
		{"Median gap in the crowd", "", func(r result) figure { return percentile(r.crowd.gaps, 50) }},
		{"p95 gap in the crowd", "", func(r result) figure { return percentile(r.crowd.gaps, 95) }},
	}
}

func (r report) print(w io.Writer) {
	header := []string{""}
	for _, s := range r.servers {
		header = append(header, s.name)
	}
	comparison := [][]string{append(header, "Settleline ÷ Pipecat", "Target")}
	for _, row := range rows() {
		var cells []string
		for _, s := range r.servers {
			cells = append(cells, row.of(s).text)
		}
		var ratio figure
		if row.target != "" {
			ratio = number("%.3g", row.of(r.server(ours)).value/row.of(r.server(peer)).value)
		}
		if strings.Join(cells, "") != "" {
			comparison = append(comparison, slices.Concat([]string{row.label}, cells, []string{ratio.text, row.target}))
		}
	}
	printTable(w, comparison)
	printTable(w, r.oursAlone())
}

func (r report) oursAlone() [][]string {
	s := r.server(ours)
	lone, crowd := percentile(s.lone.gaps, 95), percentile(s.crowd.gaps, 95)
	return slices.DeleteFunc([][]string{
		{"Settleline alone", "Result", "Target"},
		{"p95 gap of a lone call", lone.text, ""},
		{fmt.Sprintf("p95 gap of %d calls at once, over that", s.crowd.calls), number("%.2f", crowd.value/lone.value).text, "at most 1.25"},
		{"ZIP codes with a pause inside that verify", share(s.answers, hasPause, wasVerified).text, ""},
		{"`local` speech: ZIP codes that verify at the first try", share(r.local, isZIP, wasVerified).text, ""},
		{"`local` speech: birth dates that do", share(r.local, isBirthDate, wasVerified).text, ""},
		{"`local` speech: both", share(r.local, timed, wasVerified).text, "at least 95%"},
	}, func(cells []string) bool { return cells[1] == "" })
}

func (r report) server(name string) result {
	if at := slices.IndexFunc(r.servers, func(s result) bool { return s.name == name }); at >= 0 {
		return r.servers[at]
	}
	return result{}
}

func printTable(w io.Writer, table [][]string) {
	if len(table) == 1 {
		return
	}
	for i, cells := range table {
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			fmt.Fprintf(w, "%s|\n", strings.Repeat("|---", len(cells)))
		}
	}
	fmt.Fprintln(w)
}

func gaps(answers []answered, among func(answered) bool) (gaps []time.Duration) {
	for _, a := range answers {
		if among(a) {
			gaps = append(gaps, a.gap)
		}
	}
	return gaps
}

// percentile takes the nearest rank.
func percentile(gaps []time.Duration, p int) figure {
	if len(gaps) == 0 {
		return figure{}
	}
	return number("%.0f ms", 1000*slices.Sorted(slices.Values(gaps))[(len(gaps)*p+99)/100-1].Seconds())
}

func share(answers []answered, among, is func(answered) bool) figure {
	return fraction(len(gaps(answers, func(a answered) bool { return among(a) && is(a) })), len(gaps(answers, among)))
}

func fraction(part, whole int) figure {
	if whole == 0 {
		return figure{}
	}
	return figure{text: fmt.Sprintf("%d of %d", part, whole)}
}

// number is blank for what follows from a measurement that was not taken.
func number(format string, value float64) figure {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return figure{}
	}
	return figure{value, fmt.Sprintf(format, value)}
}
