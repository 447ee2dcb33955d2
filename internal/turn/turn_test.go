package turn_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/settleline/settleline/internal/turn"
)

func fiveWords(transcript string) turn.Progress {
	if len(strings.Fields(transcript)) < 5 {
		return turn.Unfinished
	}
	return turn.Complete
}

// readBack is 3 s of terms and then a question of 1.8 s.
func readBack() turn.Prompt {
	return turn.Prompt{MustHear: 1, Parts: []string{
		"You will pay fifty dollars today and then fifty more.",
		"Is that right? Say yes please.",
	}}
}

func TestTheWaitDependsOnProgress(t *testing.T) {
	for progress, wait := range map[turn.Progress]time.Duration{
		turn.Complete: 340 * ms, turn.MayContinue: 460 * ms, turn.Unfinished: 2500 * ms,
	} {
		l := newLine(t)
		l.ask(turn.Prompt{Progress: func(string) turn.Progress { return progress }})
		l.say(time.Second, "words")
		finished := l.now
		l.quiet(4 * time.Second)
		l.want(`speech "words" heard=true`)
		l.wantAfter(finished, wait)
	}
}

func TestAShortYesIsHeardAndAClickIsNot(t *testing.T) {
	l := newLine(t)
	l.ask(turn.Prompt{})
	l.say(20*ms, "no")
	l.quiet(time.Second)
	l.say(140*ms, "Yes.")
	l.quiet(3 * time.Second)
	l.want(`speech "Yes." heard=true`)
}

func TestPartsOfAnAnswerAreJoined(t *testing.T) {
	for pause := 600 * ms; pause <= 2*time.Second; pause += 100 * ms {
		l := newLine(t)
		l.ask(turn.Prompt{Progress: fiveWords})
		l.say(900*ms, "nine four one.")
		l.quiet(pause)
		l.say(600*ms, "nine four one one seven")
		l.quiet(time.Second)
		l.want(`speech "nine four one one seven" heard=true`)
		// Both parts, with at most 500 ms between them, 200 ms before and 100 ms after.
		if got := len(l.transcribed[len(l.transcribed)-1]); got != samples(2300*ms) {
			t.Errorf("%d samples were transcribed after a pause of %v", got, pause)
		}
	}
}

func TestUnfinishedWordsAreTriedAgainWithTheirLeadOut(t *testing.T) {
	l := newLine(t)
	l.ask(turn.Prompt{Progress: fiveWords})
	l.say(time.Second, "nine four one one")
	l.quiet(200 * ms)
	l.words = "nine four one one seven"
	l.quiet(600 * ms)
	l.want(`speech "nine four one one seven" heard=true`)
}

func TestALateTranscriptIsReplacedByTheNewestAudio(t *testing.T) {
	l := newLine(t)
	l.delay = 1500 * ms
	l.ask(turn.Prompt{Progress: func(string) turn.Progress { return turn.Complete }})
	for _, words := range []string{"May", "May fourth", "May fourth 1980"} {
		l.say(400*ms, words)
		l.quiet(200 * ms)
	}
	l.quiet(3 * time.Second)
	l.want(`speech "May fourth 1980" heard=true`)
	if n := len(l.transcribed); n != 2 || len(l.transcribed[1]) < samples(1600*ms) {
		t.Errorf("%d transcriptions, want the first word and then the whole", n)
	}
}

func TestBargeIn(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	l.quiet(time.Second)
	began := l.now
	l.say(time.Second, "That is too much")
	l.want("clear")
	l.wantAfter(began, 240*ms)
	l.Played(0) // A clear returns the marks.
	l.quiet(time.Second)
	l.want("clear", `speech "That is too much" heard=false`)
}

func TestSoundsThatAreNoAnswerResumeThePrompt(t *testing.T) {
	for _, words := range []string{"", "[cough]", "(clears throat)", "Uh-huh.", "Mm-hmm", "you", "Yeah.", "Okay, got it", "pay fifty dollars"} {
		l := newLine(t)
		l.begin(readBack())
		l.quiet(time.Second)
		l.say(400*ms, words)
		l.quiet(6 * time.Second)
		l.say(300*ms, "yes")
		l.quiet(time.Second)
		l.want("clear", "speak 0", `speech "yes" heard=true`)
	}
}

func TestTheTailOfAYesDoesNotAnswerTheNextPrompt(t *testing.T) {
	for tail, want := range map[string]string{
		"That's right.": "speak 0", "that is correct": "speak 0", "please": "speak 0", "Sounds good, go ahead.": "speak 0",
		"That's not right.": `speech "That's not right." heard=false`, "please stop": `speech "please stop" heard=false`,
	} {
		l := newLine(t)
		l.begin(readBack())
		l.quiet(100 * ms)
		l.say(500*ms, tail)
		l.quiet(time.Second)
		l.want("clear", want)
	}
}

func TestResumingSkipsWhatWasHeard(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	l.quiet(3200 * ms)
	l.say(400*ms, "[cough]")
	l.quiet(time.Second)
	l.want("clear", "speak 1")
}

func TestABriefYeahNeitherStopsNorAnswers(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	l.quiet(time.Second)
	l.say(160*ms, "yeah")
	l.quiet(5 * time.Second)
	l.want()
}

func TestYesOverTheQuestionAfterAReadBackCounts(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	l.quiet(3100 * ms)
	l.say(160*ms, "yes")
	l.quiet(time.Second)
	l.want("clear", `speech "yes" heard=true`)
}

func TestYesBegunBeforeTheReadBackEndsIsNotHeard(t *testing.T) {
	l := newLine(t)
	l.begin(turn.Prompt{MustHear: 1, Parts: readBack().Parts[:1]})
	l.quiet(2900 * ms)
	l.say(300*ms, "yes")
	l.quiet(time.Second)
	l.want(`speech "yes" heard=false`)
}

func TestInputFromBeforeAReadBackCannotConfirmIt(t *testing.T) {
	l := newLine(t)
	l.say(300*ms, "yes")
	l.begin(readBack())
	l.quiet(6 * time.Second)
	l.want()

	l = newLine(t)
	l.press("1#", 100*ms)
	l.begin(readBack())
	l.quiet(time.Second)
	l.want("clear", `keys "1" heard=false`)
}

func TestNoiseCannotHoldAPromptForEver(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	for range 15 {
		l.say(400*ms, "")
		l.quiet(time.Second)
	}
	l.want("clear", "speak 0", "clear", "speak 0", `silence "" heard=true`)
}

func TestEndlessSpeechIsCutOff(t *testing.T) {
	l := newLine(t)
	l.ask(turn.Prompt{})
	l.say(32*time.Second, "and another thing")
	l.want(`speech "and another thing" heard=true`)
}

func TestSilenceIsTimedFromTheEndOfThePrompt(t *testing.T) {
	for patience, want := range map[time.Duration]time.Duration{0: turn.DefaultPatience, 20 * time.Second: 20 * time.Second} {
		l, p := newLine(t), readBack()
		p.Patience = patience
		l.begin(p)
		ended := l.now + 4800*ms
		l.quiet(time.Minute)
		l.want(`silence "" heard=true`)
		l.wantAfter(ended, want)
	}
}

func TestWithoutMarksNothingIsHeard(t *testing.T) {
	l := newLine(t)
	l.noMarks = true
	l.begin(readBack())
	l.quiet(15 * time.Second)
	l.want(`silence "" heard=false`)
}

func TestAFarewellIsPlayedToItsEndOrADeadline(t *testing.T) {
	for _, c := range []struct {
		noMarks bool
		want    string
		after   time.Duration
	}{{false, "finish heard=true", 4800 * ms}, {true, "finish heard=false", 7800 * ms}} {
		l := newLine(t)
		l.noMarks = c.noMarks
		l.begin(turn.Prompt{Final: true, Parts: readBack().Parts})
		began := l.now
		l.say(time.Second, "bye")
		l.press("1#", 0)
		l.quiet(20 * time.Second)
		l.want(c.want)
		l.wantAfter(began, c.after)
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct {
		want          int
		pressed, text string
		after         time.Duration
	}{
		{5, "94117", "94117", 800 * ms},
		{5, "94117#", "94117", 0},
		{5, "941", "941", 3 * time.Second},
		{5, "12*94117", "94117", 800 * ms},
		{5, "*", "*", 3 * time.Second},
		{5, "#941#", "941", 0},
		{4, "4532015112830366", "4532015112830366", 3 * time.Second},
		{1, "4532015112830366#", "4532015112830366", 0},
		{0, "12*50#", "12*50", 0},
		{0, "125", "125", 3 * time.Second},
	} {
		l := newLine(t)
		l.ask(turn.Prompt{Keys: c.want})
		l.press(c.pressed, 600*ms)
		last := l.now - 600*ms
		l.quiet(4 * time.Second)
		l.want(`keys "` + c.text + `" heard=true`)
		l.wantAfter(last, c.after)
	}
}

func TestAKeyStopsThePromptAndItsToneIsNotSpeech(t *testing.T) {
	l := newLine(t)
	l.begin(readBack())
	l.say(100*ms, "beep")
	l.Key('1')
	l.say(100*ms, "beep")
	l.quiet(4 * time.Second)
	l.want("clear", `keys "1" heard=false`)
}

// Whatever happens, a turn ends once, and is Heard only if the read-back was played whole.
func TestEveryTurnEndsOnce(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		l, p := newLine(t), readBack()
		p.Keys, p.Progress = 2, fiveWords
		l.delay = time.Duration(rapid.IntRange(1, 50).Draw(r, "delay")) * turn.Frame
		l.begin(p)
		began := l.now
		for range rapid.IntRange(0, 8).Draw(r, "steps") {
			d := time.Duration(rapid.IntRange(1, 60).Draw(r, "frames")) * turn.Frame
			switch act := rapid.SampledFrom([]string{"quiet", "1", "#", "", "yes", "one two three"}).Draw(r, "act"); act {
			case "quiet":
				l.quiet(d)
			case "1", "#":
				l.press(act, d)
			default:
				l.say(d, act)
			}
		}
		l.quiet(20 * time.Second)
		answers := 0
		for _, event := range l.events {
			answers += strings.Count(event, "heard=")
			if strings.HasSuffix(event, "heard=true") && l.at[event]-began < 3*time.Second {
				r.Errorf("%s came before the read-back ended", event)
			}
		}
		if answers != 1 {
			r.Errorf("events = %q, want one answer", l.events)
		}
	})
}
