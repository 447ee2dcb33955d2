package turn

import "github.com/settleline/settleline/internal/audio"

// output follows the agent's audio through Twilio's buffer, which plays one
// frame for each that it sends us.
type output struct {
	frames framer
	meter  audio.Meter
	// levels has an entry for each frame that is still to be played.
	levels []audio.Level
	// complete means that no more will be queued.
	complete bool
	// overdue counts the frames since it should all have been played.
	overdue int
}

func (o *output) queue(ulaw []byte) {
	for frame := o.frames.next(&ulaw); frame != nil; frame = o.frames.next(&ulaw) {
		o.levels = append(o.levels, o.meter.Level(frame))
	}
}

// advance plays a frame and returns its level.
func (o *output) advance() audio.Level {
	if len(o.levels) == 0 {
		if o.complete {
			o.overdue++
		}
		return audio.Quiet
	}
	level := o.levels[0]
	o.levels = o.levels[1:]
	return level
}

// framer cuts audio that comes in pieces of any size into frames.
type framer struct {
	frame [audio.FrameSize]byte
	held  int
}

// next takes bytes from the front of *ulaw and returns the frame that they
// complete, or nil when there are too few. The frame lasts until the next call.
func (f *framer) next(ulaw *[]byte) []byte {
	n := copy(f.frame[f.held:], *ulaw)
	*ulaw, f.held = (*ulaw)[n:], f.held+n
	if f.held < len(f.frame) {
		return nil
	}
	f.held = 0
	return f.frame[:]
}
