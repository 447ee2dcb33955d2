package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

func outreachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outreach",
		Short: "Show or switch automatic outreach",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return showOutreach(cmd, core) })
		},
	}
	cmd.AddCommand(
		switchCommand("on", "Let the server contact borrowers by itself", func(sw *contact.Switches) { *sw = contact.Switches{On: true, Stopped: sw.Stopped} }),
		switchCommand("off", "End automatic outreach; reminders and staff's own contacts still go", func(sw *contact.Switches) { sw.On = false }),
		switchCommand("stop", "Halt all outreach at once, reminders and staff's own included", func(sw *contact.Switches) { sw.Stopped = true }),
		switchCommand("resume", "Release the stop switch", func(sw *contact.Switches) { sw.Stopped = false }),
		pilotCommand(), optOutCommand(), avoidCommand(), validatedCommand(),
	)
	return cmd
}

func switchCommand(name, short string, change func(*contact.Switches)) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return switchOutreach(cmd, core, change) })
		},
	}
}

func switchOutreach(cmd *cobra.Command, core *app.Core, change func(*contact.Switches)) error {
	if err := core.Contact.ChangeSwitches(cmd.Context(), change); err != nil {
		return err
	}
	return showSwitches(cmd, cmd.OutOrStdout(), core)
}

func showSwitches(cmd *cobra.Command, out io.Writer, core *app.Core) error {
	sw, err := core.Contact.Switches(cmd.Context())
	if err != nil {
		return err
	}
	say := func(applies bool, format string, args ...any) {
		if applies {
			fmt.Fprintf(out, format+"\n", args...)
		}
	}
	say(sw.Stopped, `All outreach is stopped. "settleline outreach resume" releases it.`)
	say(sw.Mode() == "off", `Automatic outreach is off. "settleline outreach pilot" or "settleline outreach on" starts it.`)
	say(sw.Mode() == "on", "Automatic outreach is on.")
	say(sw.On && len(sw.PilotAddresses) > 0, "Automatic outreach is a pilot, to these only: %s.", commas(sw.PilotAddresses))
	say(sw.On && sw.PilotAccounts > 0, "Automatic outreach is a pilot. Accounts a day: %d.", sw.PilotAccounts)
	say(sw.TextsPaused, "Automatic texts are paused, because Twilio says that the number is not registered. Switching on again resumes them.")
	say(core.EmailFrom == "", "Email is not set up (SETTLELINE_EMAIL_FROM), so none is sent.")
	return nil
}

func showOutreach(cmd *cobra.Command, core *app.Core) error {
	days, err := core.Planner.Days(cmd.Context(), core.Now().AddDate(0, 0, -6), core.Now())
	if err != nil {
		return err
	}
	for _, d := range days {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  contacts: %d, spent: %s, loss avoided: %s\n", d.Day, d.Contacts, inMoney(d.SpentMicros, d.Currency), inMoney(d.AvoidedMicros, d.Currency))
	}
	return showSwitches(cmd, cmd.OutOrStdout(), core)
}

func pilotCommand() *cobra.Command {
	var only []string
	var accounts uint16
	cmd := &cobra.Command{
		Use:   "pilot",
		Short: "Switch automatic outreach on for listed numbers only, or for so many accounts a day",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error {
				addresses, err := readAddresses(core, only)
				if err != nil {
					return err
				} else if len(addresses) == 0 && accounts == 0 {
					return errors.New("a pilot needs --only, or --accounts-per-day above 0")
				}
				return switchOutreach(cmd, core, func(sw *contact.Switches) {
					*sw = contact.Switches{On: true, PilotAddresses: addresses, PilotAccounts: int(accounts), Stopped: sw.Stopped}
				})
			})
		},
	}
	cmd.Flags().StringSliceVar(&only, "only", nil, "phone numbers and email `ADDRESSES`, with commas between")
	cmd.Flags().Uint16Var(&accounts, "accounts-per-day", 0, "contact at most `N` accounts a day")
	return cmd
}

// readAddresses spells phone numbers and email addresses as an import does.
func readAddresses(core *app.Core, texts []string) (addresses []string, err error) {
	for _, text := range texts {
		var found []string
		if store.IsEmail(text) {
			found, err = cell.Emails(text)
		} else {
			found, err = cell.Phones(text, core.Rules.Home)
		}
		if err != nil {
			return nil, fmt.Errorf("%q %w", text, err)
		}
		addresses = append(addresses, found...)
	}
	return addresses, nil
}

func optOutCommand() *cobra.Command {
	var bounced bool
	cmd := &cobra.Command{
		Use:   "opt-out ADDRESS...",
		Short: "Record that a number or an email address must not be contacted",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			standing := store.OptedOut
			if bounced {
				standing = store.Unreachable
			}
			return withCore(cmd, func(core *app.Core) error {
				addresses, err := readAddresses(core, args)
				for i := 0; i < len(addresses) && err == nil; i++ {
					err = core.Contact.SuppressAddress(cmd.Context(), addresses[i], standing)
				}
				return confirm(cmd, err, "Nothing more will go to "+commas(addresses)+".")
			})
		},
	}
	cmd.Flags().BoolVar(&bounced, "bounced", false, "it does not work, as opposed to its holder having asked")
	return cmd
}

func confirm(cmd *cobra.Command, err error, done string) error {
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), done)
	}
	return err
}

type avoidFlags struct {
	days              []string
	from, to, through string
	clear             bool
}

func avoidCommand() *cobra.Command {
	var flags avoidFlags
	cmd := &cobra.Command{
		Use:   "avoid ID",
		Short: "Record days or hours that an account's borrower finds inconvenient",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			quiet, err := flags.quiet()
			if err != nil {
				return err
			}
			return withCore(cmd, func(core *app.Core) error {
				return confirm(cmd, core.Contact.AvoidTime(cmd.Context(), args[0], quiet), "Recorded.")
			})
		},
	}
	cmd.Flags().StringSliceVar(&flags.days, "days", nil, "`DAYS` such as Tue,Thu (default every day)")
	cmd.Flags().StringVar(&flags.from, "from", "00:00", "from this `TIME` on the borrower's clock")
	cmd.Flags().StringVar(&flags.to, "to", "24:00", "to this `TIME`")
	cmd.Flags().StringVar(&flags.through, "through", "", "the last `DATE` on which it holds (default for good)")
	cmd.Flags().BoolVar(&flags.clear, "clear", false, "forget all the borrower's inconvenient times, because they asked")
	cmd.MarkFlagsOneRequired("days", "from", "to", "through", "clear")
	for _, name := range []string{"days", "from", "to", "through"} {
		cmd.MarkFlagsMutuallyExclusive(name, "clear")
	}
	return cmd
}

func (f avoidFlags) quiet() (*policy.Quiet, error) {
	if f.clear {
		return nil, nil
	}
	q := &policy.Quiet{Days: make([]policy.Weekday, len(f.days))}
	err := errors.Join(q.From.UnmarshalText([]byte(f.from)), q.To.UnmarshalText([]byte(f.to)))
	for i, day := range f.days {
		err = errors.Join(err, q.Days[i].UnmarshalText([]byte(strings.TrimSpace(day))))
	}
	if err == nil && q.From == q.To {
		return nil, errors.New("--from and --to are the same time")
	}
	if err == nil && f.through != "" {
		q.Until, err = readDate("--through", f.through)
		q.Until = q.Until.Add(36 * time.Hour) // when that date has ended in every zone
	}
	return q, err
}

func readDate(flag, text string) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return date, fmt.Errorf("%s %q is not a date such as 2027-03-02", flag, text)
	}
	return date, nil
}

func validatedCommand() *cobra.Command {
	var sent string
	cmd := &cobra.Command{
		Use:   "validated --sent DATE ID...",
		Short: "Record that an agency sent these accounts their validation notices",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			date, err := readDate("--sent", sent)
			if err != nil {
				return err
			}
			return withCore(cmd, func(core *app.Core) (err error) {
				for _, id := range ids {
					err = errors.Join(err, core.Contact.RecordValidation(cmd.Context(), id, date))
				}
				return confirm(cmd, err, "Recorded.")
			})
		},
	}
	cmd.Flags().StringVar(&sent, "sent", "", "the `DATE` on which the notices were sent")
	return cmd
}
