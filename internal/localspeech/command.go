package localspeech

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const tailBytes = 1500

// run runs one set-up command in dir. Its error ends with the command's last words.
func run(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	var output tail
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &output, &output, exitGrace
	cmd.Env = quietEnvironment()
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return output.explain(fmt.Errorf("%s: %w", filepath.Base(program), err))
	}
	return nil
}

// quietEnvironment turns off the libraries' usage reports and their own progress bars.
func quietEnvironment() []string {
	return append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_PROGRESS_BARS=1", "ORT_DISABLE_TELEMETRY=1")
}

// tail keeps the end of what a process writes.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-tailBytes):]
	return len(p), nil
}

func (t *tail) explain(err error) error {
	if said := strings.TrimSpace(string(t.kept)); said != "" {
		return fmt.Errorf("%w\n%s", err, said)
	}
	return err
}

// mend adds advice to an error, unless the user merely gave up waiting.
func mend(ctx context.Context, err error, advice string) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
