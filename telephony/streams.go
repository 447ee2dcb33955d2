package telephony

import (
	"context"
	"sync"
	"time"

	"github.com/settleline/settleline/telephony/internal/memo"
)

// reservationLife is how long a place is held for a stream that has not
// arrived. It may have gone to another node.
const reservationLife = 5 * time.Second

// streams keeps the number of media streams within a limit, and ends them at shutdown.
type streams struct {
	limit int
	// closing ends when the open sockets must close.
	closing  context.Context
	closeAll context.CancelFunc
	sockets  sync.WaitGroup

	mu       sync.Mutex
	offered  *memo.Table[string, bool]
	reserved map[string]*time.Timer
	live     int
	draining bool
}

func newStreams(limit int) *streams {
	s := &streams{limit: limit, offered: memo.New[string, bool](repeatWindow), reserved: map[string]*time.Timer{}}
	s.closing, s.closeAll = context.WithCancel(context.Background())
	return s
}

// offer reports whether a new call may stream, and holds a place for it if so.
// Asking again gives the same answer.
func (s *streams) offer(callSID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if offered, ok := s.offered.Get(callSID); ok {
		return offered
	}
	room := !s.draining && s.live+len(s.reserved) < s.limit
	if room {
		s.reserved[callSID] = time.AfterFunc(reservationLife, func() { s.withdraw(callSID) })
	}
	return s.offered.Keep(callSID, room)
}

// withdraw frees the place held for a call, if there is one.
func (s *streams) withdraw(callSID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unreserve(callSID)
}

func (s *streams) unreserve(callSID string) {
	if timer, ok := s.reserved[callSID]; ok {
		timer.Stop()
		delete(s.reserved, callSID)
	}
}

// occupy takes a place for a stream that has started. The caller must vacate it.
func (s *streams) occupy(callSID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unreserve(callSID)
	if s.live+len(s.reserved) >= s.limit {
		return false
	}
	s.live++
	return true
}

func (s *streams) vacate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live--
}

// admit counts a new socket, unless the server is shutting down. The caller
// must call sockets.Done.
func (s *streams) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining {
		s.sockets.Add(1)
	}
	return !s.draining
}

func (s *streams) drain(ctx context.Context) error {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	stop := context.AfterFunc(ctx, s.closeAll)
	s.sockets.Wait()
	if !stop() {
		return ctx.Err()
	}
	return nil
}
