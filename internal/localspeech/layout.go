package localspeech

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed worker/*.py worker/requirements.txt
var source embed.FS

// layout names the installed folders. Each name ends in a fingerprint of what
// shaped the folder, so an upgrade installs beside a version that is still running.
type layout struct {
	root, modelsDir string
	voices          []string
}

func newLayout(config Config) (layout, error) {
	l := layout{voices: []string{agentVoice}}
	if config.CallerVoice {
		l.voices = append(l.voices, callerVoice)
	}
	if config.CacheDir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return layout{}, fmt.Errorf("find the cache folder: %w", err)
		}
		config.CacheDir = filepath.Join(cache, "settleline")
	}
	var err error
	if l.root, err = filepath.Abs(filepath.Join(config.CacheDir, "speech")); err != nil || config.ModelsDir == "" {
		return l, err
	}
	if l.modelsDir, err = filepath.Abs(config.ModelsDir); err != nil {
		return layout{}, err
	}
	if _, err := os.Stat(l.modelsDir); err != nil {
		return layout{}, fmt.Errorf("open the models folder: %w", err)
	}
	return l, nil
}

func (l layout) programDir() string  { return l.folder("worker", embedded("*")) }
func (l layout) packagesDir() string { return l.folder("python", embedded("requirements.txt")) }
func (l layout) whisperDir() string {
	return l.folder(whisperModel, l.modelsDir+embedded("convert.py"))
}
func (l layout) voiceDir(name string) string { return l.folder(name, l.modelsDir) }

func (l layout) voiceIdentity() string {
	return "local/" + agentVoice + "/" + fingerprint(l.modelsDir+embedded("speak.py"))
}

func (l layout) folder(name, inputs string) string {
	return filepath.Join(l.root, name+"-"+fingerprint(inputs))
}

// parts lists what must be installed, each after what it needs.
func (l layout) parts() []part {
	parts := []part{
		{name: "the worker", dir: l.programDir(), build: func(_ context.Context, dir string) error {
			return os.CopyFS(dir, source)
		}},
		{name: "Python packages", dir: l.packagesDir(), downloadMB: 160, diskMB: 500, build: func(ctx context.Context, dir string) error {
			return installPackages(ctx, dir, l.program("requirements.txt"))
		}},
		l.model(whisperModel, l.whisperDir(), 295),
	}
	for _, name := range l.voices {
		parts = append(parts, l.model(name, l.voiceDir(name), 65))
	}
	return parts
}

func (l layout) model(name, dir string, sizeMB int64) part {
	args := l.python("fetch.py", name)
	advice := "Check that the Hugging Face hub can be reached, then start again; or put the models in a folder, as docs/speech.md describes."
	p := part{name: name, dir: dir, downloadMB: sizeMB, diskMB: sizeMB}
	if l.modelsDir != "" {
		args = append(args, "--models="+l.modelsDir)
		advice = "The models folder must hold the files that docs/speech.md lists."
		p.downloadMB = 0
	}
	p.build = func(ctx context.Context, dir string) error {
		return mend(ctx, run(ctx, dir, interpreter(l.packagesDir()), append(args, dir)...), advice)
	}
	return p
}

func (l layout) workerCommand(ctx context.Context) *exec.Cmd {
	args := l.python("serve.py", l.whisperDir())
	for _, name := range l.voices {
		args = append(args, name+"="+l.voiceDir(name))
	}
	cmd := exec.CommandContext(ctx, interpreter(l.packagesDir()), args...)
	cmd.Dir, cmd.Env = l.root, quietEnvironment()
	return cmd
}

// python returns the arguments that run a script apart from the user's own Python settings and packages.
func (l layout) python(script, arg string) []string {
	return []string{"-E", "-s", l.program(script), arg}
}

func (l layout) program(file string) string { return filepath.Join(l.programDir(), "worker", file) }

// embedded joins the worker's files that match pattern. Neither call can fail on an embed.FS.
func embedded(pattern string) string {
	var all []byte
	names, _ := fs.Glob(source, "worker/"+pattern)
	for _, name := range names {
		content, _ := source.ReadFile(name)
		all = append(all, content...)
	}
	return string(all)
}

func fingerprint(inputs string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(inputs))) }
