package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

//go:embed pipecat_bot.py
var pipecatBot string

// startLimit allows for installing local speech.
const startLimit = 5 * time.Minute

// server is something that answers Twilio's voice webhook with a stream.
type server struct {
	url string
	// pid is its process, or 0 if that is not known.
	pid  int
	stop func()
	// book is set for Settleline alone, whose callers must give their name before their answer.
	book *book
}

// start runs a server on a free loopback port, and returns once it is ready.
func start(ctx context.Context, command func(addr, port string) *exec.Cmd) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().(*net.TCPAddr)
	if err := listener.Close(); err != nil {
		return nil, err
	}
	cmd := command(addr.String(), strconv.Itoa(addr.Port))
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its standard error says what went wrong
		close(exited)
	}()
	s := &server{url: "http://" + addr.String(), pid: cmd.Process.Pid, stop: func() {
		_ = cmd.Process.Signal(syscall.SIGKILL) // it may have gone already
		<-exited
	}}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for !s.ready() {
		select {
		case <-exited:
			return nil, fmt.Errorf("%s ended before it was ready", cmd.Path)
		case <-ctx.Done():
			s.stop()
			return nil, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return s, nil
}

func (s *server) ready() bool {
	response, err := http.Get(s.url + "/readyz")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (b *bench) startPipecat(ctx context.Context) (*server, error) {
	return start(ctx, func(addr, port string) *exec.Cmd {
		cmd := exec.Command(b.python, "-c", pipecatBot, port, "http://"+addr)
		cmd.Env = []string{"HOME=" + b.dir, "OPENAI_BASE_URL=" + b.speechURL}
		return cmd
	})
}

func (b *bench) startFloor(ctx context.Context) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return start(ctx, func(addr, _ string) *exec.Cmd { return exec.Command(self, floorCommand, addr, b.speechURL) })
}

// usage is what a process had used by a moment.
type usage struct {
	at  time.Time
	cpu time.Duration
	// resident is in bytes.
	resident int
}

// usageOf reads Linux's /proc.
func usageOf(pid int) (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return usage{}, err
	}
	// These are counted from the field after the program's name, which may hold spaces.
	const userField, systemField, residentField, tick = 11, 12, 21, 10 * time.Millisecond
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	user, errUser := strconv.Atoi(fields[userField])
	system, errSystem := strconv.Atoi(fields[systemField])
	pages, errPages := strconv.Atoi(fields[residentField])
	return usage{time.Now(), time.Duration(user+system) * tick, pages * os.Getpagesize()}, errors.Join(errUser, errSystem, errPages)
}

func (u usage) coresSince(earlier usage) float64 {
	return float64(u.cpu-earlier.cpu) / float64(u.at.Sub(earlier.at))
}
