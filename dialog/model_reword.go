package dialog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/settleline/settleline/dialog/internal/audit"
)

// rewording is a model's words for some of a reply's parts. It is used only if
// the turn, once taken under the lock, comes to exactly the reply that was rehearsed.
type rewording struct {
	rehearsed string
	from, to  int
	text      string
}

// rewordable lists the lines that a model may reword. Disclosures, read-backs,
// stops, and anything that names a person or a bill are never among them.
var rewordable = []string{
	"thanks", "ask_account", "account_not_found", "ask_name", "ask_name_again", "verified", "verify_first",
	"balance", "due_on", "was_due_on", "next_payment", "todays_instalment",
	"ask_amount", "ask_instalment", "ask_full", "ask_other_amount", "ask_day", "plan_available",
	"refused_over_balance", "refused_over_maximum", "withdrawn", "ask_more", "ask_what_else", "miss", "take_your_time", "goodbye",
}

func (k *consultation) reword(ctx context.Context) {
	t, err := k.rehearse(ctx)
	if err != nil || t.mute || k.reading.command.Kind == Answered {
		return
	}
	lines := slices.Concat(t.lines, t.question)
	may := func(l line) bool { return slices.Contains(rewordable, l.Key) }
	r := rewording{from: slices.IndexFunc(lines, may)}
	if r.from < 0 {
		return
	}
	reply := k.word(t)
	var values []string
	for r.to = r.from; r.to < len(lines) && may(lines[r.to]); r.to++ {
		values = slices.AppendSeq(values, maps.Values(lines[r.to].Vars))
	}
	template := Reply{Parts: reply.Parts[r.from:r.to]}.Text()

	answer, ok := k.complete(ctx, "responder", ModelRequest{System: k.prompts.join("base", "reword"), User: "Channel: " + string(k.state.Channel) + "\nMessage: " + template})
	if !ok {
		return
	}
	r.rehearsed, r.text = reply.Text(), strings.Trim(answer.Text, "\" \n")
	if fault := audit.Check(template, values, r.text); fault != "" {
		k.fallBack("responder", string(fault))
		return
	}
	if r.text != template {
		k.reading.rewording = &r
	}
}

func (r *rewording) apply(reply Reply) Reply {
	if r != nil && reply.Text() == r.rehearsed {
		reply.Parts = slices.Replace(reply.Parts, r.from, r.to, Part{Text: r.text})
	}
	return reply
}
