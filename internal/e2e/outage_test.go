package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestCallersHearAnApologyWhileTheDatabaseIsDown(t *testing.T) {
	for transport, env := range map[twilio.Transport][]string{twilio.Gather: nil, twilio.Stream: streaming} {
		t.Run(string(transport), func(t *testing.T) {
			database := startPostgres(t)
			s := newSite(t, database.url(), env...).start()
			underWay := s.twilio.Phone(mariaPhone).Dial()
			s.hear(underWay, askName)

			database.crash()
			s.must(underWay.Say(s.ctx, "Maria Garcia"))
			for _, call := range []*twilio.Call{underWay, s.twilio.Phone(otherPhone).Dial()} {
				heard, err := call.ListenToEnd(s.ctx)
				s.must(err)
				s.contains(heard.Text, "Sorry, we had a technical problem")
			}
			if ready, alive := s.get(publicURL+"/readyz"), s.get(publicURL+"/healthz"); ready.status != http.StatusServiceUnavailable || alive.status != http.StatusOK {
				t.Errorf("readiness is %v, and health %v", ready, alive)
			}

			database.start()
			s.eventually("readiness", func() bool { return s.get(publicURL+"/readyz").status == http.StatusOK })
			s.contains(s.post(s.linkByText("200"), cardForm(testCard)).body, "Payment received")
		})
	}
}

func TestCallOutlivesItsNode(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"drained": syscall.SIGTERM, "killed": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, storetest.Postgres(t), append(streaming, "SETTLELINE_DRAIN=3s")...)
			first, second := s.node().start(), s.node().start()
			s.addr.Store(first.addr.Load())
			call := s.twilio.Phone(mariaPhone).Dial()
			s.hear(call, askName)
			s.answer(call, "Maria Garcia, ZIP code 94117", askAmount)

			s.addr.Store(second.addr.Load())
			if signal == syscall.SIGTERM {
				s.must(first.server.Process.Signal(signal))
				s.eventually("the node to turn unready", func() bool { return strings.Contains(first.get(publicURL+"/readyz").body, "shutting down") })
				<-first.exited
			}
			if code := first.stop(signal); signal == syscall.SIGTERM && code != 0 {
				t.Errorf("the node exited with %d", code)
			}
			if heard := s.hear(call, askAmount); heard.Transport != twilio.Gather {
				t.Fatalf("the call is on %s", heard.Transport)
			}
			s.answer(call, "200", askConfirm)
			s.answer(call, "yes", askMore)
			s.payAndCheck(mariaPhone)
		})
	}
}
