package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/policy"
)

// InsightRun is one run of the analysis.
type InsightRun struct {
	ID        int64
	At        time.Time
	Synthetic bool
	// Summary is JSON.
	Summary string
}

// InsightSection is one finding, less its table.
type InsightSection struct {
	Position                   int
	Name, Title, Sentence, SVG string
}

// InsightRow is a row of a named table. The one at position 0 names the columns.
type InsightRow struct {
	Table    string
	Position int
	Cells    Cells
}

// Cells are stored as a JSON array.
type Cells []string

// Scan implements sql.Scanner.
func (c *Cells) Scan(src any) error { return json.Unmarshal(fmt.Appendf(nil, "%s", src), c) }

// Recommendation is how best to work an account. It has no amount.
type Recommendation struct {
	AccountID, Segment string
	Time               TimeOfDay
	// Channel is empty if none has enough history. ChannelProven reports that it clearly did better than another.
	Channel       policy.Channel
	ChannelProven bool
	Remind        bool
	Reason        string
	// The model's chances of a payment within seven days of a contact, or 0 where it offers none.
	VoiceChance, SMSChance, EmailChance float64
}

// TimeOfDay is when to call, on the borrower's clock.
type TimeOfDay string

// The times of day. Evening begins at 17:00.
const (
	AnyTime TimeOfDay = "any"
	Daytime TimeOfDay = "day"
	Evening TimeOfDay = "evening"
)

// InsightContent is all that a run found.
type InsightContent struct {
	Sections        []InsightSection
	Rows            []InsightRow
	Recommendations []Recommendation
}

const recommendationColumns = `account_id, segment, time_of_day, channel, channel_proven, remind, reason, voice_chance, sms_chance, email_chance`

func recommendationFields(r *Recommendation) []any {
	return []any{&r.AccountID, &r.Segment, &r.Time, &r.Channel, &r.ChannelProven, &r.Remind, &r.Reason, &r.VoiceChance, &r.SMSChance, &r.EmailChance}
}

// SaveInsight stores a run, which takes the place of the last of its kind
// only when it is whole. It writes in short transactions of its own.
func (db *DB) SaveInsight(ctx context.Context, run InsightRun, content InsightContent) error {
	err := db.Write(ctx, func(tx *Tx) (err error) {
		run.ID, err = one(tx, column[int64], `INSERT INTO insight_runs (at, synthetic, finished, summary) VALUES ($1, $2, FALSE, $3) RETURNING id`,
			run.At, run.Synthetic, run.Summary)
		if err != nil {
			return err
		}
		return execOf(tx, `INSERT INTO insight_sections (run_id, position, name, title, sentence, svg) VALUES (...)`, content.Sections,
			func(s InsightSection) []any { return []any{run.ID, s.Position, s.Name, s.Title, s.Sentence, s.SVG} })
	})
	if err != nil {
		return err
	}
	err = insertGently(ctx, db, `INSERT INTO insight_rows (run_id, name, position, cells) VALUES (...)`, content.Rows, func(r InsightRow) []any {
		cells, _ := json.Marshal(r.Cells) // strings always encode
		return []any{run.ID, r.Table, r.Position, string(cells)}
	})
	if err != nil {
		return err
	}
	err = insertGently(ctx, db, `INSERT INTO recommendations (run_id, `+recommendationColumns+`) VALUES (...)`, content.Recommendations, func(r Recommendation) []any {
		return []any{run.ID, r.AccountID, r.Segment, r.Time, r.Channel, r.ChannelProven, r.Remind, r.Reason, r.VoiceChance, r.SMSChance, r.EmailChance}
	})
	if err != nil {
		return err
	}
	return db.finishInsight(ctx, run)
}

// gentleRows is the most rows that one transaction adds or removes.
const gentleRows = 1000

func insertGently[Item any](ctx context.Context, db *DB, query string, items []Item, values func(Item) []any) error {
	for part := range slices.Chunk(items, gentleRows) {
		if err := db.Step(ctx, func(tx *Tx) error { return execOf(tx, query, part, values) }); err != nil {
			return err
		}
	}
	return nil
}

// finishInsight makes a run count, and removes those that it replaces or that were abandoned.
func (db *DB) finishInsight(ctx context.Context, run InsightRun) error {
	const abandonedAfter = 24 * time.Hour
	var stale []int64
	err := db.Write(ctx, func(tx *Tx) (err error) {
		if err := tx.exec(`UPDATE insight_runs SET finished = TRUE WHERE id = $1`, run.ID); err != nil {
			return err
		}
		stale, err = all(tx, column[int64], `SELECT id FROM insight_runs WHERE id < $1 AND synthetic = $2 AND (finished OR at < $3)`,
			run.ID, run.Synthetic, run.At.Add(-abandonedAfter))
		return err
	})
	for i := 0; i < len(stale) && err == nil; i++ {
		err = db.removeInsight(ctx, stale[i])
	}
	return err
}

func (db *DB) removeInsight(ctx context.Context, id int64) error {
	for _, t := range []struct{ table, run, key string }{
		{"recommendations", "run_id", "account_id"}, {"insight_rows", "run_id", "name, position"},
		{"insight_sections", "run_id", "position"}, {"insight_runs", "id", "at"},
	} {
		query := fmt.Sprintf(`DELETE FROM %[1]s WHERE (%[2]s, %[3]s) IN (SELECT %[2]s, %[3]s FROM %[1]s WHERE %[2]s = $1 LIMIT %[4]d)`, t.table, t.run, t.key, gentleRows)
		for more := true; more; {
			if err := db.Step(ctx, func(tx *Tx) (err error) {
				more, err = tx.changed(query, id)
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// LatestInsight returns the last finished run, with its sections and their rows.
func (tx *Tx) LatestInsight() (run InsightRun, content InsightContent, err error) {
	run, err = one(tx, func(r *InsightRun) []any { return []any{&r.ID, &r.At, &r.Synthetic, &r.Summary} },
		`SELECT id, at, synthetic, summary FROM insight_runs WHERE finished ORDER BY id DESC LIMIT 1`)
	if err != nil {
		return run, content, err
	}
	content.Sections, err = all(tx, func(s *InsightSection) []any { return []any{&s.Position, &s.Name, &s.Title, &s.Sentence, &s.SVG} },
		`SELECT position, name, title, sentence, svg FROM insight_sections WHERE run_id = $1 ORDER BY position`, run.ID)
	if err != nil {
		return run, content, err
	}
	content.Rows, err = all(tx, func(r *InsightRow) []any { return []any{&r.Table, &r.Position, &r.Cells} },
		`SELECT name, position, cells FROM insight_rows WHERE run_id = $1 AND name IN (SELECT name FROM insight_sections WHERE run_id = $1)
		ORDER BY name, position`, run.ID)
	return run, content, err
}

// LiveInsight returns the last finished run on the real book, without its summary.
func (tx *Tx) LiveInsight() (InsightRun, error) {
	return one(tx, func(r *InsightRun) []any { return []any{&r.ID, &r.At} },
		`SELECT id, at FROM insight_runs WHERE finished AND NOT synthetic ORDER BY id DESC LIMIT 1`)
}

// Recommendations returns what a run recommends for those of some accounts that it knew.
func (tx *Tx) Recommendations(run InsightRun, accountIDs []string) ([]Recommendation, error) {
	return allIn(tx, recommendationFields, fmt.Sprintf(`SELECT %s FROM recommendations WHERE run_id = %d AND account_id IN (...)`, recommendationColumns, run.ID), accountIDs)
}
