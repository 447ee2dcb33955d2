package localspeech

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The versions of Python for which every package has wheels, even on an Intel Mac.
const (
	pythonRange   = ">=3.10,<3.14"
	pythonInWords = "Python 3.10 to 3.13"
	pythonCheck   = "import sys, ensurepip, venv; sys.exit(not (3, 10) <= sys.version_info < (3, 14))"
)

func interpreter(environment string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(environment, "Scripts", "python.exe")
	}
	return filepath.Join(environment, "bin", "python")
}

// installPackages makes a Python environment in the empty folder dir. Only its
// interpreter is ever run, and that keeps working when the folder is renamed.
func installPackages(ctx context.Context, dir, requirements string) error {
	create, fill, err := installers(ctx, dir)
	if err != nil {
		return mend(ctx, err, "To mend it, run: "+installUV())
	}
	if err := run(ctx, dir, create[0], create[1:]...); err != nil {
		return mend(ctx, err, "To mend it, install "+pythonInWords+", or run: "+installUV()+" && uv python install 3.12")
	}
	err = run(ctx, dir, fill[0], append(fill[1:], "--quiet", "--only-binary", ":all:", "--requirement", requirements)...)
	return mend(ctx, err, "Check the network and the free disk space, then start again. If this Python has no wheels, run: "+installUV())
}

// installers returns the commands that create the environment and install into it.
func installers(ctx context.Context, dir string) (create, fill []string, err error) {
	if uv, err := exec.LookPath("uv"); err == nil {
		return []string{uv, "venv", "--quiet", "--no-project", "--python", pythonRange, dir},
			[]string{uv, "pip", "install", "--compile-bytecode", "--python", interpreter(dir)}, nil
	}
	for _, python := range []string{"python3", "python3.13", "python3.12", "python3.11", "python3.10", "python"} {
		if run(ctx, dir, python, "-I", "-c", pythonCheck) == nil {
			return []string{python, "-I", "-m", "venv", dir},
				[]string{interpreter(dir), "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"}, nil
		}
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	return nil, nil, errors.New("found neither uv nor " + pythonInWords + " with its venv module (python3-venv on Debian and Ubuntu)")
}

func installUV() string {
	switch runtime.GOOS {
	case "darwin":
		return "brew install uv"
	case "windows":
		return "winget install astral-sh.uv"
	}
	return "curl -LsSf https://astral.sh/uv/install.sh | sh"
}
