// Package phone is the demo's browser phone. It reaches the server only through the stand-in Twilio.
package phone

import (
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

//go:embed web
var web embed.FS

// Config is what the phone shows and does. The functions are optional.
type Config struct {
	// Twilio must run in real time. Its Voice speaks what is typed during a stream.
	Twilio    *twilio.Twilio
	Business  string
	Borrowers []Borrower
	TestCard  []Fact

	// CallMe and TextMe ask the agent to contact a borrower. An error's text is shown.
	CallMe, TextMe func(context.Context, Borrower) error
	// Transcript returns a call so far, to caption a stream.
	Transcript func(ctx context.Context, callSID string) ([]Line, error)
	// Balance returns what a borrower owes now. It is asked after each text, since a receipt follows each payment.
	Balance func(context.Context, Borrower) (string, error)
	// SkipWeek moves the clock on, and says what happened meanwhile. It finishes even if the page is closed.
	SkipWeek func() (string, error)
}

// Borrower is someone whose part the user can play.
type Borrower struct {
	Name      string `json:"name"`
	Phone     string `json:"phone"`
	AccountID string `json:"accountID"`
	Balance   string `json:"balance"`
	Answers   []Fact `json:"answers"`
}

// Fact is a labelled value.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Line is a turn of a call, or a text.
type Line struct {
	From twilio.Sender `json:"from"`
	Text string        `json:"text"`
}

// New returns the phone, to be served on a loopback address at a path that ends in a slash.
func New(cfg Config) http.Handler {
	files, _ := fs.Sub(web, "web") // The folder is embedded.
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /setup.json", cfg.serveSetup)
	mux.HandleFunc("GET /socket", cfg.serveSocket)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLocal(r) {
			http.Error(w, "The demo phone answers only its own page, at localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

// isLocal keeps out other sites' pages, even those whose names resolve to this machine.
func isLocal(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	return (host == "localhost" || net.ParseIP(host).IsLoopback()) &&
		slices.Contains([]string{"", "http://" + r.Host}, r.Header.Get("Origin")) &&
		slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
}

func (cfg Config) serveSetup(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct {
		Business  string     `json:"business"`
		Borrowers []Borrower `json:"borrowers"`
		TestCard  []Fact     `json:"testCard"`
		CallMe    bool       `json:"callMe"`
		TextMe    bool       `json:"textMe"`
		SkipWeek  bool       `json:"skipWeek"`
	}{cfg.Business, cfg.Borrowers, cfg.TestCard, cfg.CallMe != nil, cfg.TextMe != nil, cfg.SkipWeek != nil})
}

func (cfg Config) serveSocket(w http.ResponseWriter, r *http.Request) {
	i, err := strconv.Atoi(r.FormValue("borrower"))
	if err != nil || i < 0 || i >= len(cfg.Borrowers) {
		http.Error(w, "No such borrower.", http.StatusNotFound)
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	h := &handset{cfg: cfg, borrower: cfg.Borrowers[i], phone: cfg.Twilio.Phone(cfg.Borrowers[i].Phone), conn: conn}
	h.run(r.Context())
}
