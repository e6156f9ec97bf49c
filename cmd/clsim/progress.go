package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"clsim/host"
	"clsim/internal/human"
)

// redrawEvery is also how long a run must last before it gets a bar.
const redrawEvery = 200 * time.Millisecond

// A meter shows the work-groups done and the cycle on standard error.
type meter struct {
	bar   *progressbar.ProgressBar
	drawn time.Time
}

func (m *meter) show(p host.Progress) {
	if m.drawn.IsZero() {
		m.drawn = time.Now()
	}
	if time.Since(m.drawn) < redrawEvery {
		return
	}
	m.drawn = time.Now()
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(p.Groups,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	}
	m.bar.Describe("cycle " + human.Int(p.Cycle) + ", work-groups")
	// A bar that cannot be drawn is no reason to stop.
	_ = m.bar.Set64(p.GroupsDone)
}

// hide takes the bar off its line, for a while at least.
func (m *meter) hide() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	*m = meter{}
}

// sharing wraps a writer that may reach the bar's terminal.
func (m *meter) sharing(w io.Writer) io.Writer { return besideMeter{m, w} }

type besideMeter struct {
	meter *meter
	to    io.Writer
}

func (b besideMeter) Write(text []byte) (int, error) {
	b.meter.hide()
	return b.to.Write(text)
}
