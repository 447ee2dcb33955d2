package localspeech

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os/exec"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	loadTimeout = 5 * time.Minute
	// exitGrace is how long a process has to end by itself before it is killed.
	exitGrace       = 3 * time.Second
	firstRetryDelay = 250 * time.Millisecond
	lastRetryDelay  = 30 * time.Second
)

var errNotRunning = errors.New("the local speech worker is not running")

// commandFunc describes a worker process, made with exec.CommandContext.
type commandFunc func(context.Context) *exec.Cmd

// supervisor keeps one worker process running.
type supervisor struct {
	command commandFunc
	key     string
	logger  *slog.Logger
	// current is nil between processes.
	current atomic.Pointer[process]
	cancel  context.CancelFunc
	done    chan struct{}
}

func supervise(ctx context.Context, command commandFunc, logger *slog.Logger) (*supervisor, error) {
	s := &supervisor{command: command, key: rand.Text(), logger: logger, done: make(chan struct{})}
	first, err := launch(ctx, command, s.key)
	if err != nil {
		return nil, err
	}
	s.current.Store(first)
	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go s.watch(ctx, first)
	return s, nil
}

func (s *supervisor) watch(ctx context.Context, running *process) {
	defer close(s.done)
	for running != nil {
		select {
		case <-ctx.Done():
			s.current.Store(nil)
			running.stop()
			return
		case <-running.exited:
			s.current.Store(nil)
			// Its output is left out: a traceback could quote a borrower.
			s.logger.Error("local speech worker ended; restarting it", "state", running.cmd.ProcessState.String())
			running = s.restart(ctx)
		}
	}
}

// restart returns a new process, or nil once ctx ends.
func (s *supervisor) restart(ctx context.Context) *process {
	for delay := firstRetryDelay; ; delay = min(2*delay, lastRetryDelay) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(delay):
		}
		next, err := launch(ctx, s.command, s.key)
		if err == nil {
			s.current.Store(next)
			s.logger.Info("local speech worker restarted")
			return next
		}
		if ctx.Err() == nil {
			s.logger.Error("local speech worker did not restart", "error", err)
		}
	}
}

func (s *supervisor) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	running := s.current.Load()
	if running == nil {
		return nil, errNotRunning
	}
	return new(net.Dialer).DialContext(ctx, network, running.address)
}

func (s *supervisor) close() {
	s.cancel()
	<-s.done
}

type process struct {
	cmd     *exec.Cmd
	address string
	cancel  context.CancelFunc
	exited  chan struct{}
}

// launch starts a worker and waits for it to name its port. ctx bounds only the wait.
func launch(ctx context.Context, command commandFunc, key string) (*process, error) {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p := &process{cmd: command(life), cancel: cancel, exited: make(chan struct{})}
	var complaints tail
	p.cmd.Stderr = &complaints
	ports, err := p.start(key)
	if err != nil {
		cancel()
		return nil, err
	}
	select {
	case port := <-ports:
		p.address = net.JoinHostPort("127.0.0.1", port)
		return p, nil
	case <-p.exited:
		return nil, complaints.explain(fmt.Errorf("the worker ended with %s", p.cmd.ProcessState))
	case <-time.After(loadTimeout):
		err = fmt.Errorf("the worker did not load its models in %s", loadTimeout)
	case <-ctx.Done():
		err = ctx.Err()
	}
	p.stop()
	return nil, err
}

// start sends the key on standard input, where other users cannot read it.
func (p *process) start(key string) (<-chan string, error) {
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.cmd.Cancel, p.cmd.WaitDelay = stdin.Close, exitGrace
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	fmt.Fprintln(stdin, key) // If this fails the worker has ended, which launch reports.
	ports := make(chan string, 1)
	go func() {
		defer close(p.exited)
		defer p.cancel()
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if _, err := strconv.ParseUint(lines.Text(), 10, 16); err == nil && len(ports) == 0 {
				ports <- lines.Text()
			}
		}
		_ = p.cmd.Wait() // ProcessState says how it ended.
	}()
	return ports, nil
}

func (p *process) stop() {
	p.cancel()
	<-p.exited
}
