package config

import (
	_ "embed"
	"io/fs"
	"strings"
)

var (
	//go:embed starter.env
	starterEnv string
	//go:embed starter.yaml
	starterPolicy string
)

// File is a file's name and what is in it.
type File struct {
	Name, Content string
	Mode          fs.FileMode
}

// Starters returns the files with which an installation begins.
func Starters() []File {
	return []File{
		{".env", strings.Replace(starterEnv, "#SETTLELINE_POLICY=", "SETTLELINE_POLICY=", 1), 0o600},
		{"policy.yaml", starterPolicy, 0o644},
	}
}
