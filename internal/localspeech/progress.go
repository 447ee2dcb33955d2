package localspeech

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
)

const progressInterval = time.Second

func announce(out io.Writer, root string, parts []part) {
	var downloadMB int64
	for _, p := range parts {
		downloadMB += p.downloadMB
	}
	if downloadMB > 0 {
		fmt.Fprintf(out, "Setting up local speech. This downloads about %d MB, once, into %s\n", downloadMB, root)
	}
}

// showProgress runs build and draws how far dir has grown, which is one measure for pip, uv and the hub alike.
func showProgress(out io.Writer, p part, dir string, build func() error) error {
	if p.diskMB == 0 {
		return build()
	}
	bar := progressbar.NewOptions64(p.diskMB,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription(fmt.Sprintf("  %-22s", p.name)),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetRenderBlankState(true),
	)
	defer fmt.Fprintln(out)
	built := make(chan error, 1)
	go func() { built <- build() }()
	// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
	for ticks := time.Tick(progressInterval); ; {
		select {
		case <-ticks:
			_ = bar.Set64(min(megabytesIn(dir), p.diskMB-1))
		case err := <-built:
			if err == nil {
				_ = bar.Finish()
			}
			return err
		}
	}
}

// megabytesIn skips files that vanish while it looks.
func megabytesIn(dir string) int64 {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size / 1e6
}
