package portal

import (
	_ "embed"
	"net/http"
	"time"

	"github.com/settleline/settleline/internal/collect/visit"
	"github.com/settleline/settleline/internal/publicpage"
	"github.com/settleline/settleline/internal/wording"
)

var (
	//go:embed page.html
	pageSource string

	pageTemplate = publicpage.MustParse[page](pageSource)
)

// page is what the template is given.
type page struct {
	visit.View
	// Title and Notice are lines of the wording file. With a Title, they stand in place of the view.
	Title, Notice string
	Unsubscribe   bool
	// Problem is about what was just sent, and Name is what was typed.
	Problem, Name string

	script *wording.Script
}

// Say returns a line of the wording file, given pairs of a placeholder and its value.
func (p page) Say(key string, pairs ...string) string {
	vars := wording.Vars{}
	for i := 0; i+1 < len(pairs); i += 2 {
		vars[pairs[i]] = pairs[i+1]
	}
	return p.script.Written(key, vars)
}

// Date spells out a YYYY-MM-DD.
func (page) Date(iso string) (string, error) {
	date, err := time.Parse(time.DateOnly, iso)
	return date.Format("January 2, 2006"), err
}

func (p *Pages) render(w http.ResponseWriter, status int, shown page) {
	shown.script = p.Script
	if err := pageTemplate.Write(w, status, shown); err != nil {
		p.Logger.Error("an email's page could not be drawn", "error", err)
	}
}
