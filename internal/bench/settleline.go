package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
)

const secretKey = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

// Each area code has a hundred numbers that are kept for fiction.
var areaCodes = []int{201, 202, 203, 205, 206, 207, 208, 209, 210, 212, 213, 214, 215, 216, 217, 218, 219, 224, 225, 228}

func phone(caller int) string { return fmt.Sprintf("+1%d55501%02d", areaCodes[caller/100], caller%100) }

// book is a Settleline database with an account for each caller.
type book struct{ path string }

// startSettleline serves a new database, in which each answer is right for the caller of the same
// number. The callers after those are the crowd. speech is "openai", for the stand-in, or "local".
func (b *bench) startSettleline(ctx context.Context, speech string, answers []clip) (*server, error) {
	dir, err := os.MkdirTemp(b.dir, speech)
	if err != nil {
		return nil, err
	}
	cache := dir
	if speech == "local" {
		if cache, err = os.UserCacheDir(); err != nil {
			return nil, err
		}
	}
	accounts := &book{filepath.Join(dir, "settleline.db")}
	settings := []string{
		"HOME=" + dir, "XDG_CACHE_HOME=" + cache, "DATABASE_URL=" + accounts.path, "SETTLELINE_SECRET_KEY=" + secretKey,
		"SETTLELINE_BUSINESS_NAME=Riverbend Water", "SETTLELINE_LOG_LEVEL=warn", "SETTLELINE_PROCESSOR=sandbox", "SETTLELINE_STAFF_ADDR=127.0.0.1:0",
		"SETTLELINE_STT=" + speech, "SETTLELINE_TTS=" + speech, "OPENAI_BASE_URL=" + b.speechURL, "OPENAI_API_KEY=none",
		"SETTLELINE_MAX_STREAMS=" + strconv.Itoa(b.calls+len(answers)+1),
		"TWILIO_ACCOUNT_SID=" + accountSID, "TWILIO_AUTH_TOKEN=" + authToken, "TWILIO_PHONE_NUMBER=" + ourNumber,
		// No call gets as far as a text, and the stand-in would refuse one.
		"TWILIO_BASE_URL=" + b.speechURL,
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(b.binary, args...)
		cmd.Dir, cmd.Env = dir, settings
		return cmd
	}
	if err := os.WriteFile(filepath.Join(dir, "book.csv"), accountsFor(answers, b.calls), 0o600); err != nil {
		return nil, err
	}
	if output, err := command("import", "book.csv").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("import: %w\n%s", err, output)
	}
	s, err := start(ctx, func(addr, _ string) *exec.Cmd {
		settings = append(settings, "SETTLELINE_ADDR="+addr, "SETTLELINE_PUBLIC_URL=http://"+addr)
		return command("serve")
	})
	if err != nil {
		return nil, err
	}
	s.book = accounts
	return s, nil
}

// accountsFor gives each account one factor, so that the agent asks for what the caller will say.
func accountsFor(answers []clip, crowd int) []byte {
	csv := []byte("account_id,name,balance,phone,postal_code,dob\n")
	for i := range len(answers) + crowd {
		factors := map[kind]string{zipCode: crowdZIP}
		if i < len(answers) {
			factors = map[kind]string{answers[i].Kind: answers[i].Want}
		}
		csv = fmt.Appendf(csv, "ACC%d,%s,%d.75,%s,%s,%s\n", 100000+i, callerName, 100+i, phone(i), factors[zipCode], factors[birthDate])
	}
	return csv
}

// check notes which answers verified their caller at the first try, and names those that did not.
func (k *book) check(ctx context.Context, answers []answered) error {
	key, err := secret.Parse(secretKey)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, k.path, key)
	if err != nil {
		return err
	}
	defer db.Close()
	var missed []string
	for i, a := range answers {
		call, err := store.Get(ctx, db, func(tx *store.Tx) (store.Conversation, error) { return tx.Conversation(a.sid) })
		if err != nil {
			return err
		}
		const greetingNameAndAnswer = 3
		if answers[i].verified = call.Verified && call.Turns == greetingNameAndAnswer; !answers[i].verified {
			missed = append(missed, a.clip.File)
		}
	}
	if len(missed) > 0 {
		fmt.Fprintln(os.Stderr, "not verified at the first try:", strings.Join(missed, " "))
	}
	return nil
}
