package e2e

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/settleline/settleline/internal/testneed"
)

// postgres is a PostgreSQL server of one test's own, which it may crash.
type postgres struct {
	t         *testing.T
	dir, port string
	owner     *syscall.Credential
	running   *exec.Cmd
}

func startPostgres(t *testing.T) *postgres {
	t.Helper()
	testneed.Program(t, "initdb")
	dir, errDir := os.MkdirTemp("", "settleline-pg-") // t.TempDir is closed to another user
	free, errPort := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(errDir, errPort); err != nil {
		t.Fatal(err)
	}
	p := &postgres{t: t, dir: dir, port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port)}
	t.Cleanup(func() {
		p.crash()
		os.RemoveAll(dir)
	})
	if err := errors.Join(free.Close(), p.dropRoot()); err != nil {
		t.Fatal(err)
	}
	if output, err := p.command("initdb", "--auth", "trust", "--username", "postgres", "--no-sync", "--pgdata", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p.start()
	return p
}

// dropRoot gives the folder to another user, since PostgreSQL refuses to run as root.
func (p *postgres) dropRoot() error {
	if os.Getuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	id, err := strconv.Atoi(nobody.Uid)
	p.owner = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
	return errors.Join(err, os.Chown(p.dir, id, id))
}

func (p *postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

func (p *postgres) url() string { return "postgres://postgres@127.0.0.1:" + p.port + "/postgres" }

func (p *postgres) start() {
	p.t.Helper()
	// What was committed outlives the process without fsync, since the machine stays up.
	p.running = p.command("postgres", "-D", p.dir, "-h", "127.0.0.1", "-p", p.port, "-k", "", "-c", "fsync=off")
	if err := p.running.Start(); err != nil {
		p.t.Fatal(err)
	}
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		conn, err := pgx.Connect(p.t.Context(), p.url())
		if err == nil {
			conn.Close(p.t.Context())
			return
		} else if time.Since(began) > time.Minute {
			p.t.Fatal("PostgreSQL did not start:", err)
		}
	}
}

// crash ends the server with no checkpoint, so that the next start has to recover.
func (p *postgres) crash() {
	if p.running != nil {
		_ = p.running.Process.Signal(syscall.SIGQUIT) // it may have gone already
		_ = p.running.Wait()
		p.running = nil
	}
}
