package console

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/desk"
)

const (
	uploadTime = 15 * time.Minute
	// listedRows is how many problems or notices the page lists.
	listedRows = 200
)

var importScreen = screen{"import", "Import", "import", still}

// flagNames turns the import command's flags, which its messages name, into the page's labels.
var flagNames = strings.NewReplacer(
	"--kind", "“Kind of file”", "--map ", "“Column names”: ", "--map", "“Column names”", "--date-order", "“Dates”", "--decimal", "“Decimal mark”",
	"--skip-bad-rows", "“Skip bad rows”", "--snapshot", "“This is the whole book”", "--close-many", "“Allow closing most of the book”",
	"--consent", "“Consent statement”", "--currency", "“Currency”", "--business", "“These are businesses”",
	"--sheet", "“Sheet”", "--encoding", "“Encoding”", "--time-zone", "“Time zone”",
)

// upload is the API's request, whose body is the file. It is read as it arrives, since it may be very large.
type upload struct {
	desk.Upload
	request *http.Request
}

// Resolve implements huma.Resolver.
func (u *upload) Resolve(ctx huma.Context) []error {
	u.request, _ = humago.Unwrap(ctx)
	_ = ctx.SetReadDeadline(time.Now().Add(uploadTime)) // without it, the server's own applies
	return nil
}

func (c *Console) importRoutes() {
	op := c.operation(http.MethodPost, endpoint{"import", "/imports", access.Admin, "Check or load a CSV or xlsx file. Loading it again changes nothing"})
	op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}
	serve(c, op, func(ctx context.Context, u upload) (book.Report, error) {
		return c.importFile(ctx, u.request.Body, max(u.request.ContentLength, 0), u.Upload)
	})
	page(c, "/imports", access.Admin, importScreen, blank[importPage])
	c.handle("POST /imports", access.Admin, c.importForm)
}

func (c *Console) importFile(ctx context.Context, file io.Reader, size int64, u desk.Upload) (book.Report, error) {
	run := func(ctx context.Context) (book.Report, error) {
		report, err := c.Desk.Import(ctx, file, size, u)
		if errors.Is(err, book.ErrBadRows) {
			p := newProblem(http.StatusUnprocessableEntity, err.Error())
			p.Report, err = &report, p
		}
		return report, err
	}
	if u.DryRun {
		return run(ctx)
	}
	return perform(ctx, c, access.Intent{Name: "import", Note: u.Name}, run)
}

type importPage struct {
	Report *book.Report
	// Checked is the fingerprint of a file and options that have passed their dry run.
	Checked string
	// Unlisted counts the problems and notices that are left off the page.
	Unlisted int
}

// importForm loads a file only if this very file, with these options, has been shown in a dry run.
// The browser sends it both times, so no node has to keep it.
func (c *Console) importForm(w http.ResponseWriter, r *http.Request) error {
	const largest = book.MaxBytes + largestForm
	errTooLarge := newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the file is over the limit of %d MB; split it", book.MaxBytes>>20))
	if r.ContentLength > largest {
		return errTooLarge
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // without it, the server's own applies
	r.Body = http.MaxBytesReader(w, r.Body, largest)
	file, header, err := r.FormFile("file")
	if is[*http.MaxBytesError](err) {
		return errTooLarge
	} else if err != nil {
		return access.Invalid("choose a file")
	}
	defer r.MultipartForm.RemoveAll() //nolint:errcheck // the server removes only those of its own copy of the request
	defer file.Close()
	u, err := decode[desk.Upload](queryFields, r.PostForm)
	if err != nil {
		return err
	}
	u.Name, u.DryRun = header.Filename, true
	digest := sha256.New()
	fmt.Fprintf(digest, "%#v", u)
	if _, err := io.Copy(digest, io.NewSectionReader(file, 0, header.Size)); err != nil {
		return err
	}
	fingerprint := hex.EncodeToString(digest.Sum(nil))
	u.DryRun = r.PostForm.Get("checked") != fingerprint

	report, err := c.importFile(r.Context(), file, header.Size, u)
	result := importPage{Report: &report, Unlisted: max(0, len(report.Problems)-listedRows) + max(0, len(report.Notices)-listedRows)}
	if err == nil && u.DryRun {
		result.Checked = fingerprint
	} else if err != nil {
		if p := c.problemOf(r.Context(), err); p.Report == nil {
			return newProblem(p.Status, flagNames.Replace(p.Detail))
		}
	}
	report.Problems, report.Notices = report.Problems[:min(len(report.Problems), listedRows)], report.Notices[:min(len(report.Notices), listedRows)]
	return render(c, w, r, http.StatusOK, importScreen, result)
}
