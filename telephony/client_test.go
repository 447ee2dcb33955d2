package telephony_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/telephony"
)

// wantMeaning checks that err matches want and no other sentinel; nil wants a plain refusal.
func wantMeaning(t *testing.T, err, want error) {
	t.Helper()
	for _, sentinel := range []error{telephony.ErrBusy, telephony.ErrOptedOut, telephony.ErrUnreachable, telephony.ErrOutcomeUnknown} {
		if err == nil || errors.Is(err, sentinel) != errors.Is(want, sentinel) {
			t.Errorf("error = %v, want %v", err, want)
			return
		}
	}
}

func TestATextIsSentAndItsStatusComesBack(t *testing.T) {
	run(t, withSay, func(r *rig) {
		ctx := r.t.Context()
		r.twilio.UndeliverNext(30006)
		sid, err := r.client.Text(ctx, borrower, "Pay here", "link 1", 48*time.Hour)
		r.ok(err)
		r.ok(r.twilio.Flush(ctx))
		statuses := r.agent.saw().textStatuses
		last := statuses[len(statuses)-1]
		if last.SID != sid || last.Ref != "link 1" {
			t.Errorf("status = %+v for %s", last, sid)
		}
		wantMeaning(t, last.Err(), telephony.ErrUnreachable)
		if got := r.twilio.Requests()[0].Form.Get("ValidityPeriod"); got != "36000" {
			t.Errorf("ValidityPeriod = %s", got)
		}
	})
}

func TestAFailedSendIsOnePOST(t *testing.T) {
	for failure, want := range map[twilio.Failure]error{
		{Drop: true}:               telephony.ErrOutcomeUnknown,
		{Status: 503}:              telephony.ErrOutcomeUnknown,
		{Status: 429}:              telephony.ErrBusy,
		{Status: 400, Code: 21610}: telephony.ErrOptedOut,
		{Status: 400, Code: 21211}: telephony.ErrUnreachable,
		{Status: 400, Code: 21614}: telephony.ErrUnreachable,
		{Status: 401, Code: 20003}: nil,
	} {
		run(t, withSay, func(r *rig) {
			// net/http retries only on a connection that it has used before.
			_, err := r.client.Text(r.t.Context(), borrower, "first", "", 0)
			r.ok(err)
			r.twilio.FailNext(failure, failure)
			_, err = r.client.Text(r.t.Context(), borrower, "second", "", 0)
			wantMeaning(t, err, want)
			_, err = r.client.Call(r.t.Context(), borrower, "")
			wantMeaning(t, err, want)
			if n := len(r.twilio.Requests()); n != 3 {
				t.Errorf("%+v: %d requests for three sends", failure, n)
			}
		})
	}
}

func (r *rig) clientOf(httpClient *http.Client) *telephony.Client {
	client, err := telephony.NewClient(telephony.ClientConfig{
		AccountSID: accountSID, AuthToken: authToken, Number: business,
		BaseURL: "http://twilio.example.com", PublicURL: publicURL, HTTPClient: httpClient,
	})
	r.ok(err)
	return client
}

func TestAnswersThatAreNotTwilios(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   error
	}{
		{0, "no answer", telephony.ErrOutcomeUnknown},
		{201, "{}", telephony.ErrOutcomeUnknown},
		{201, "<html>", telephony.ErrOutcomeUnknown},
		{502, "<html>", telephony.ErrOutcomeUnknown},
		{429, "<html>", telephony.ErrBusy},
		{307, "", nil},
		{400, `{"code":21408,"message":"Not enabled for the number: +12025550123"}`, nil},
	} {
		run(t, withSay, func(r *rig) {
			listener := memnet.Listen()
			r.serve(listener, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				_, _ = io.Copy(io.Discard, req.Body)
				if c.status == 0 {
					<-req.Context().Done()
					return
				}
				w.Header().Set("Location", req.URL.Path)
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			_, err := r.clientOf(listener.Client()).Text(r.t.Context(), borrower, "Pay here", "", 0)
			wantMeaning(t, err, c.want)
			if c.status == http.StatusBadRequest && !strings.HasSuffix(err.Error(), "21408 from Twilio: Not enabled for the number: [number]") {
				t.Errorf("error = %v", err)
			}
		})
	}
}

func TestNoConnectionMeansNothingWasSent(t *testing.T) {
	run(t, withSay, func(r *rig) {
		refuse := func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
		}
		_, err := r.clientOf(&http.Client{Transport: &http.Transport{DialContext: refuse}}).Call(r.t.Context(), borrower, "")
		wantMeaning(t, err, telephony.ErrBusy)
	})
}

func TestTextStatusErr(t *testing.T) {
	wantMeaning(t, telephony.TextStatus{Status: "failed", ErrorCode: 21610}.Err(), telephony.ErrOptedOut)
	wantMeaning(t, telephony.TextStatus{Status: "undelivered", ErrorCode: 30007}.Err(), nil)
	if err := (telephony.TextStatus{Status: "sent"}).Err(); err != nil {
		t.Errorf("a sent text has the error %v", err)
	}
}
