package audio

import "math"

const (
	// filterReach is how far the filter looks to each side, in samples at the lower rate.
	filterReach = 24
	// passband is the filter's cut-off as a share of the lower rate's Nyquist frequency.
	passband = 0.9
)

// Resampler changes a stream's sample rate through a low-pass filter. Its
// output is the same however the input is cut into chunks.
type Resampler struct {
	// Each output sample lies step/len(phases) input samples after the last.
	step   int
	phases [][]float32
	phase  int
	// window starts at the first input sample that the next output depends on.
	window  []float32
	lowByte byte
	midWord bool
}

// NewResampler converts between two positive rates, in samples per second.
func NewResampler(from, to int) *Resampler {
	common := gcd(from, to)
	r := &Resampler{step: from / common, phases: [][]float32{{1, 0}}}
	if from != to {
		r.phases = lowPass(to/common, min(1, float64(to)/float64(from)))
	}
	r.window = make([]float32, r.reach()-1)
	return r
}

// Append takes more input and appends to dst the samples that are now known.
func (r *Resampler) Append(dst, pcm []int16) []int16 {
	for _, sample := range pcm {
		r.window = append(r.window, float32(sample))
	}
	return r.drain(dst)
}

// AppendBytes is Append for little-endian bytes, which may end in mid-sample.
func (r *Resampler) AppendBytes(dst []int16, pcm []byte) []int16 {
	for _, b := range pcm {
		if r.midWord {
			r.window = append(r.window, float32(int16(b)<<8|int16(r.lowByte)))
		}
		r.lowByte, r.midWord = b, !r.midWord
	}
	return r.drain(dst)
}

// Flush ends the stream and appends the few milliseconds that the filter still holds.
func (r *Resampler) Flush(dst []int16) []int16 {
	return r.Append(dst, make([]int16, r.reach()))
}

func (r *Resampler) reach() int { return len(r.phases[0]) / 2 }

func (r *Resampler) drain(dst []int16) []int16 {
	start := 0
	for width := len(r.phases[0]); start+width <= len(r.window); {
		sum := dot(r.phases[r.phase], r.window[start:start+width])
		dst = append(dst, int16(max(math.MinInt16, min(math.MaxInt16, math.Round(float64(sum))))))
		r.phase += r.step
		start += r.phase / len(r.phases)
		r.phase %= len(r.phases)
	}
	r.window = append(r.window[:0], r.window[start:]...)
	return dst
}

// dot keeps four sums, so that no addition waits for the one before.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	b = b[:len(a)]
	i := 0
	for ; i+8 <= len(a); i += 8 {
		x, y := (*[8]float32)(a[i:i+8]), (*[8]float32)(b[i:i+8])
		s0 += x[0]*y[0] + x[4]*y[4]
		s1 += x[1]*y[1] + x[5]*y[5]
		s2 += x[2]*y[2] + x[6]*y[6]
		s3 += x[3]*y[3] + x[7]*y[7]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}

// lowPass returns a Blackman-windowed sinc for each of count positions between
// two input samples. ratio is the lower rate over the input rate.
func lowPass(count int, ratio float64) [][]float32 {
	reach := math.Ceil(filterReach / ratio)
	cutoff := passband * ratio
	phases := make([][]float32, count)
	for p := range phases {
		phases[p] = make([]float32, 2*int(reach))
		for i := range phases[p] {
			x := math.Pi * (float64(i) - (reach - 1) - float64(p)/float64(count))
			tap := cutoff
			if x != 0 {
				tap = math.Sin(cutoff*x) / x
			}
			phases[p][i] = float32(tap * (0.42 + 0.5*math.Cos(x/reach) + 0.08*math.Cos(2*x/reach)))
		}
	}
	return phases
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
