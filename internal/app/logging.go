package app

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"

	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/settleline/settleline/internal/config"
)

// NewLogger returns the server's log, which is JSON on stderr and in the rotated file if one is set.
func NewLogger(s config.Settings, stderr io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(cmp.Or(s.LogLevel, "info"))); err != nil {
		return nil, fmt.Errorf("SETTLELINE_LOG_LEVEL: %w", err)
	}
	out := stderr
	if s.LogFile != "" {
		const megabytes, files = 100, 10
		file := &lumberjack.Logger{Filename: s.LogFile, MaxSize: megabytes, MaxBackups: files, Compress: true}
		if _, err := file.Write(nil); err != nil { // slog would drop the error
			return nil, fmt.Errorf("SETTLELINE_LOG_FILE: %w", err)
		}
		out = io.MultiWriter(stderr, file)
	}
	return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level})), nil
}
