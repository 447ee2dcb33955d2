package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/settleline/settleline/internal/fixture"
)

// Batch replays files, and writes a verdict on each.
type Batch struct {
	Play            func(context.Context, fixture.Fixture) (Run, error)
	Out             io.Writer
	Explain, Update bool
}

// Replay plays files, and the fixtures in folders. It fails if any of them does, or if there are none.
func (b Batch) Replay(ctx context.Context, paths ...string) error {
	played, failed := 0, 0
	for _, root := range paths {
		before := played
		start := root
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			start += string(filepath.Separator) // so that a link to a folder is followed
		}
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			named := path == start
			if err != nil || entry.IsDir() || !named && !fixture.IsYAML(entry.Name()) {
				return err
			}
			f, err := fixture.Load(path)
			if errors.Is(err, fixture.ErrNotFixture) && !named {
				return nil
			}
			if played++; !b.report(ctx, path, f, err) {
				failed++
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		if played == before {
			return fmt.Errorf("there are no fixtures in %s", root)
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d fixtures failed", failed, played)
	}
	return nil
}

func (b Batch) report(ctx context.Context, path string, f fixture.Fixture, err error) (passed bool) {
	var run Run
	if err == nil {
		run, err = b.Play(ctx, f)
	}
	verdict, diff, problems := "ok", run.Diff(f), run.Problems(f)
	if err == nil && b.Update && diff != "" && len(problems) == 0 {
		verdict, err = "updated", run.Updated(f).Save(path)
	}
	if err != nil {
		problems = append(problems, strings.Split(err.Error(), "\n")...)
	}
	if passed = len(problems) == 0 && (diff == "" || b.Update); !passed {
		verdict = "FAIL"
	}
	fmt.Fprintf(b.Out, "%-7s %s\n", verdict, path)
	if b.Explain {
		run.Explain(b.Out, f)
	}
	fmt.Fprint(b.Out, diff)
	for _, problem := range problems {
		fmt.Fprintf(b.Out, "  ! %s\n", problem)
	}
	for i := 0; i < len(run.Notes) && !passed; i++ {
		fmt.Fprintf(b.Out, "  note: %s\n", run.Notes[i])
	}
	return passed
}
