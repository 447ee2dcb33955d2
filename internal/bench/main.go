// Bench measures Settleline's calls beside Pipecat's and a bare loop's, and prints
// the tables of docs/benchmark.md, which gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/settleline/settleline/internal/localspeech"
)

// floorCommand, followed by an address and the stand-in's URL, makes this program the floor server.
const floorCommand = "serve-floor"

type options struct {
	callers, python, binary, url, speechAddr string
	servers, parts                           []string
	pid, calls, peerCalls, turns             int
	crowding                                 float64
	answers, pauses                          int
}

func main() {
	log.SetFlags(log.Ltime)
	if len(os.Args) == 4 && os.Args[1] == floorCommand {
		log.Fatal(http.ListenAndServe(os.Args[2], floor(os.Args[3])))
	}
	o, err := parseFlags()
	if err == nil {
		err = run(o)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (o options, err error) {
	flag.StringVar(&o.callers, "callers", "../shared/data/audio", "the `folder` that holds an4/labels.jsonl and its recordings")
	flag.StringVar(&o.python, "python", "", "a Python `interpreter` that has Pipecat; with none, Pipecat is left out")
	flag.StringVar(&o.binary, "settleline", "", "the `binary` to measure; by default it is built")
	flag.StringVar(&o.url, "url", "", "measure only the server that is already running at this `URL`")
	flag.IntVar(&o.pid, "pid", 0, "the process of the server at -url, for its processor time and memory")
	flag.StringVar(&o.speechAddr, "speech", "127.0.0.1:0", "the stand-in speech service's `address`")
	servers := flag.String("servers", "settleline,pipecat,floor", "the servers to run")
	parts := flag.String("parts", "crowd,gaps,local", "the measurements to take")
	flag.IntVar(&o.calls, "calls", 500, "calls at once, for Settleline and the floor")
	flag.IntVar(&o.peerCalls, "peer-calls", 8, "calls at once, for Pipecat and -url")
	flag.IntVar(&o.turns, "turns", 3, "turns for which a crowd is measured")
	flag.IntVar(&o.answers, "answers", 16, "ZIP codes to time, and birth dates too")
	flag.IntVar(&o.pauses, "pauses", 25, "ZIP codes with a pause inside")
	flag.Float64Var(&o.crowding, "crowding", 1.5, "answers being said at once under local speech; lower it on a slow machine")
	flag.Parse()
	o.servers, o.parts = strings.Split(*servers, ","), strings.Split(*parts, ",")
	const mostCalls = 1800 // there are only so many made-up numbers
	if min(o.calls, o.peerCalls) < 2 || max(o.calls, o.peerCalls) > mostCalls || o.turns < 1 || min(o.answers, o.pauses) < 0 || o.crowding <= 0 {
		return o, fmt.Errorf("a crowd is 2 to %d calls, -turns and -crowding are above 0, and no count is negative", mostCalls)
	}
	return o, errors.Join(among(o.servers, "settleline", "pipecat", "floor"), among(o.parts, "crowd", "gaps", "local"))
}

func among(chosen []string, known ...string) error {
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func run(o options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{options: o}
	if b.clips, err = loadCallers(o.callers); err != nil {
		return fmt.Errorf("-callers: %w", err)
	}
	if b.dir, err = os.MkdirTemp("", "settleline-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.findBinary(ctx); err != nil {
		return err
	}

	worker, err := localspeech.Start(ctx, localspeech.Config{CallerVoice: true, Progress: os.Stderr})
	if err != nil {
		return err
	}
	defer worker.Close()
	if b.name, err = sayName(ctx, worker); err != nil {
		return err
	}
	b.speech = newStandIn(worker.Transcriber(), b.name)
	listener, err := net.Listen("tcp", o.speechAddr)
	if err != nil {
		return fmt.Errorf("-speech: %w", err)
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, b.speech.routes()) }() // until the listener closes
	b.speechURL = "http://" + listener.Addr().String() + "/v1"

	// What was measured before a failure is still printed.
	found, err := b.measure(ctx)
	found.print(os.Stdout)
	return err
}

func (b *bench) findBinary(ctx context.Context) (err error) {
	if b.binary != "" || b.url != "" {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	b.binary = filepath.Join(b.dir, "settleline")
	build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "github.com/settleline/settleline/cmd/settleline")
	build.Stderr = os.Stderr
	return build.Run()
}

func sayName(ctx context.Context, worker *localspeech.Worker) (clip, error) {
	speech, err := worker.CallerVoice().Speak(ctx, callerName+".")
	if err != nil {
		return clip{}, err
	}
	defer speech.Close()
	ulaw, err := io.ReadAll(speech)
	if err != nil {
		return clip{}, err
	}
	return clip{}.withAudio(ulaw), nil
}
