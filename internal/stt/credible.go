package stt

import (
	"regexp"
	"strings"

	"github.com/settleline/settleline/internal/audio"
)

const (
	// shortestSeconds is the least that OpenAI accepts, and less than any word takes.
	shortestSeconds = 0.1
	silentPeak      = 64  // -54 dBFS
	faintPeak       = 512 // -36 dBFS

	// A loop outlasts the longest card number and the fastest talker.
	longestCardNumber = 19
	symbolsPerSecond  = 5
	loopRepeats       = 4
	longestLoopPhrase = 16
)

var (
	// A symbol is a word or one digit, so that "0000" and "0 0 0 0" count alike.
	symbol = regexp.MustCompile(`[\pL']+|\pN`)
	// Whisper learnt from subtitles, and fills a silence with their captions and sign-offs.
	caption  = regexp.MustCompile(`\[[^\]\d]*\]|\([^)\d]*\)|\*[^*\d]*\*|[♪♫]`)
	signOff  = regexp.MustCompile(`^(you|the|the end|(thanks|thank you)( so much| very much)? for watching.*|please subscribe.*|subtitles by .*)$`)
	courtesy = regexp.MustCompile(`^(thanks|thank you( very much)?|bye|bye bye|okay|yeah|so|oh)$`)
)

// sound is what the audio itself says about the words that it can hold.
type sound struct {
	seconds float64
	peak    int
}

func measure(pcm []int16) sound {
	s := sound{seconds: float64(len(pcm)) / audio.SampleRate}
	for _, sample := range pcm {
		s.peak = max(s.peak, int(sample), -int(sample))
	}
	return s
}

func (s sound) silent() bool { return s.seconds < shortestSeconds || s.peak < silentPeak }

// credible returns the transcript without captions, or "" if the model invented it.
func (s sound) credible(transcript string) string {
	transcript = strings.Join(strings.Fields(caption.ReplaceAllString(transcript, " ")), " ")
	symbols := symbol.FindAllString(strings.ToLower(transcript), -1)
	plain := strings.Join(symbols, " ")
	switch {
	case plain == "", signOff.MatchString(plain):
		return ""
	case s.peak < faintPeak && courtesy.MatchString(plain):
		return ""
	case longestLoop(symbols) > max(longestCardNumber, int(symbolsPerSecond*s.seconds)):
		return ""
	}
	return transcript
}

// longestLoop returns the length of the longest stretch that says one phrase over and over.
func longestLoop(symbols []string) int {
	longest := 0
	for period := 1; period <= longestLoopPhrase; period++ {
		stretch := period
		for i := period; i < len(symbols); i++ {
			if symbols[i] != symbols[i-period] {
				stretch = period
				continue
			}
			if stretch++; stretch >= loopRepeats*period {
				longest = max(longest, stretch)
			}
		}
	}
	return longest
}
