package view

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	maxLiveRows = 12
	// maxListedSteps is the largest run that leaves a line for each finished step.
	maxListedSteps = 100
)

// liveDisplay draws an overall bar with a row for each running node under it.
type liveDisplay struct {
	*View
	progress *mpb.Progress
	bar      *mpb.Bar
	total    int

	mu      sync.Mutex
	running map[engine.Step]*activity
	failed  int
}

// activity is what a step is doing now.
type activity struct {
	engine.Step
	began             time.Time
	operation, detail string
}

func (v *View) newLiveDisplay(total int) *liveDisplay {
	d := &liveDisplay{View: v, total: total, running: map[engine.Step]*activity{}}
	d.progress = mpb.New(mpb.WithOutput(v.Log.file), mpb.WithWidth(30), mpb.WithRefreshRate(100*time.Millisecond))
	d.bar = d.progress.New(int64(total), mpb.BarStyle().Lbound("").Filler("━").Tip("━").Padding("─").Rbound(""),
		mpb.BarRemoveOnComplete(),
		mpb.BarBtmExtender(d.rowFillers()...),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d"), decor.Any(d.counts), decor.Elapsed(decor.ET_STYLE_GO)),
	)
	v.Log.redirect(d.progress)
	return d
}

func (d *liveDisplay) close() {
	// One more frame flushes the lines that are still queued above the bar.
	d.bar.Abort(true)
	d.progress.Wait()
	d.Log.redirect(d.Log.file)
}

func (d *liveDisplay) show(e engine.Event) {
	d.track(e)
	switch e.Kind {
	case engine.Finished, engine.Failed:
		if e.Kind == engine.Failed || d.total <= maxListedSteps {
			d.printEvent(e)
		}
		if e.EndsChange {
			d.bar.Increment()
		}
	case engine.Logged, engine.Retrying:
		if e.Level > plugin.LevelDebug || d.Verbose {
			d.printEvent(e)
		}
	}
}

func (d *liveDisplay) track(e engine.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := d.running[e.Step]
	switch {
	case e.Kind == engine.Started:
		d.running[e.Step] = &activity{Step: e.Step, began: e.Time, operation: verbOf(e.Word).doing}
	case now == nil:
	case e.Kind == engine.Operating:
		now.operation, now.detail = e.Operation, ""
	case e.Kind == engine.Waiting, e.Kind == engine.Retrying:
		now.detail = e.Message
	case e.Kind == engine.Failed:
		d.failed++
		fallthrough
	case e.Kind == engine.Finished:
		delete(d.running, e.Step)
	}
}

func (d *liveDisplay) counts(decor.Statistics) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	text := fmt.Sprintf(", %d running", len(d.running))
	if d.failed > 0 {
		text += fmt.Sprintf(", %d failed", d.failed)
	}
	return text + "  "
}

// rowFillers returns a filler for each line that may show. They are called in order.
func (d *liveDisplay) rowFillers() []mpb.BarFiller {
	var lines []string
	// The library loses count of its lines if it has more fillers than the screen has rows.
	fillers := make([]mpb.BarFiller, d.room()+1)
	for i := range fillers {
		fillers[i] = mpb.BarFillerFunc(func(w io.Writer, stats decor.Statistics) (err error) {
			if i == 0 {
				lines = d.rows(min(len(fillers)-1, d.room()))
			}
			if i < len(lines) && !stats.Aborted && !stats.Completed {
				_, err = fmt.Fprintln(w, lines[i])
			}
			return err
		})
	}
	return fillers
}

// room is how many nodes fit on the screen.
func (d *liveDisplay) room() int {
	if _, height, err := term.GetSize(int(d.Log.file.Fd())); err == nil && height > 0 {
		return max(min(maxLiveRows, height-4), 0)
	}
	return maxLiveRows
}

// rows shows the nodes that have been running longest, each by its oldest instance.
func (d *liveDisplay) rows(room int) (lines []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	oldest, count := map[string]*activity{}, map[string]int{}
	byAge := func(a, b *activity) int {
		return cmp.Or(a.began.Compare(b.began), strings.Compare(a.Instance, b.Instance))
	}
	for _, now := range d.running {
		node := within(now.Deployment, now.Node)
		if count[node]++; oldest[node] == nil || byAge(now, oldest[node]) < 0 {
			oldest[node] = now
		}
	}
	rows := slices.SortedFunc(maps.Values(oldest), byAge)
	for _, now := range rows[:min(len(rows), room)] {
		name := within(now.Deployment, now.Node)
		if count[name] > 1 {
			name += fmt.Sprintf(" ×%d", count[name])
		}
		row := fmt.Sprintf("  %s %s %6s  ", column(d.Log.Clean(name), 20), column(d.Log.Clean(now.operation), 12), seconds(time.Since(now.began)))
		detail := strings.Join(strings.Fields(d.Log.Clean(now.detail)), " ")
		space := d.Log.width() - 1
		detail = runewidth.Truncate(detail, max(space-runewidth.StringWidth(row), 0), "…")
		lines = append(lines, runewidth.Truncate(row, space, "")+d.Log.paint(color.Faint, detail))
	}
	if len(rows) > room {
		lines = append(lines, fmt.Sprintf("  and %d more nodes", len(rows)-room))
	}
	return lines
}

func column(text string, width int) string {
	return runewidth.FillRight(runewidth.Truncate(text, width, "…"), width)
}
