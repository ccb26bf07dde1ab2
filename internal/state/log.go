package state

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"slices"
)

const (
	// appendSize is about the most that one write to the journal holds.
	appendSize = 4 << 20
	// maxSegments is how many journal files a reader should have to fetch.
	maxSegments = 256
)

var errLockLost = errors.New("the state's lock was lost")

// log turns batches into a locked location's snapshots and journal.
type log struct {
	at      Location
	files   writer
	options Options

	// opened is the state before this run, and current the state on record.
	opened, current *State
	// header is the snapshot's, but counts the segments written since.
	header       header
	openedSerial int64
	sealer       *sealer
	unread       [][]byte

	journals []string
	runs     []int
	// wasSealed is what the files held sealed when they were read, and exposed what they did not and should have.
	wasSealed map[fact]string
	exposed   bool
	// mustSnapshot says that the files cannot be continued as they are.
	mustSnapshot              bool
	segment                   lineWriter
	snapshotSize, journalSize int
}

func lockLog(ctx context.Context, at Location, options Options, lost func(error)) (*log, error) {
	if err := at.check(); err != nil {
		return nil, err
	}
	options = options.withDefaults()
	// A mistyped key should stop a run before it starts, not at its first secret.
	if _, err := options.Keys.load(false); err != nil {
		return nil, err
	}
	files, err := at.lock(ctx, newHolder(options.Secrets.Redact(options.Command)), lost)
	if err != nil {
		return nil, err
	}
	return &log{at: at, files: files, options: options}, nil
}

func (l *log) load(ctx context.Context, movingTo string) error {
	found, err := load(ctx, l.at, l.options.Keys, movingTo)
	if err != nil {
		return err
	}
	found.restore(l.options.Secrets)
	l.wasSealed = maps.Clone(found.said)
	l.opened, l.current, l.runs = found.state, found.state.Clone(), found.runs
	l.header, l.openedSerial, l.snapshotSize = found.header, found.header.Serial, found.snapshotSize
	l.sealer, l.unread, l.journals = newSealer(l.options, found.owner, found.said), found.unread, found.journals
	// An earlier run may have torn its journal. If its lock was a lease it may
	// even wake up and write. A new snapshot puts an end to both.
	l.mustSnapshot = len(l.journals) > 0 || l.files.leased() || l.opened.empty() || l.header.Format != format
	if l.header.Lineage == "" {
		l.header.Lineage = rand.Text()
	}
	return nil
}

func (s *State) empty() bool {
	return len(s.Instances)+len(s.Links)+len(s.Revisions) == 0 && s.Deployment.Transfer == nil
}

// write puts a group of batches on record.
func (l *log) write(ctx context.Context, group []Batch) error {
	if len(group) == 0 {
		return nil
	}
	// Waiting until the journal rivals the snapshot keeps the total work linear.
	if l.header.Segment >= maxSegments && l.journalSize >= l.snapshotSize/4 {
		l.mustSnapshot = true
	}
	if l.mustSnapshot {
		for _, batch := range group {
			l.current.Apply(batch)
		}
		return l.snapshot(ctx)
	}
	for len(group) > 0 {
		count, err := l.append(ctx, group)
		if err != nil {
			return err
		}
		group = group[count:]
	}
	return nil
}

// append applies and journals as many of the batches as suit one write.
func (l *log) append(ctx context.Context, group []Batch) (count int, err error) {
	var payloads [][]byte
	size := 0
	for ; count < len(group) && size < appendSize; count++ {
		payload, err := l.sealer.encode(new(shrink(group[count], l.current)))
		if err != nil {
			return count, err
		}
		l.current.Apply(group[count])
		payloads, size = append(payloads, bytes.Clone(payload)), size+len(payload)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+64*count))
	l.segment.out = data
	if l.header.Segment == 0 || !l.files.appendable() {
		l.header.Segment++
		l.segment.sum = 0
		l.journals = append(l.journals, l.header.segmentFile())
		err = l.segment.writeJSON(kindHeader, l.header)
	}
	// The seal goes first, so that a torn write cannot leave a marker without its secret.
	err = errors.Join(err, l.sealer.writeSeal(&l.segment, nil))
	for _, payload := range payloads {
		err = errors.Join(err, l.segment.write(kindBatch, payload))
	}
	if err != nil {
		return count, err
	}
	l.journalSize += data.Len()
	return count, l.files.append(ctx, l.header.segmentFile(), data.Bytes())
}

// snapshot replaces the snapshot and the journal with the current state.
func (l *log) snapshot(ctx context.Context) error {
	if err := l.keepOldFormat(ctx); err != nil {
		return err
	}
	// The previous snapshot is rewritten, not renamed, since the old file
	// may hold in the clear what has turned out to be a secret.
	if !l.opened.empty() && !l.current.empty() {
		sealer, _, err := l.put(ctx, previousFile, l.opened, l.openedSerial)
		if err != nil {
			return err
		}
		for said := range sealer.said {
			_, was := l.wasSealed[said]
			l.exposed = l.exposed || !was && said.kind <= sealedNumber
		}
	}
	sealer, size, err := l.put(ctx, snapshotFile, l.current, l.header.Serial+1)
	if err != nil {
		return err
	}
	l.header = header{Format: format, Lineage: l.header.Lineage, Serial: l.header.Serial + 1}
	l.sealer, l.snapshotSize, l.journalSize, l.mustSnapshot = sealer, size, 0, false
	absorbed := l.journals
	l.journals = nil
	return l.files.remove(ctx, absorbed...)
}

// keepOldFormat saves a state of an earlier format before its first snapshot in this one, for going back to that release.
func (l *log) keepOldFormat(ctx context.Context) error {
	if l.header.Format == 0 || l.header.Format == format || l.opened.empty() {
		return nil
	}
	old, err := l.at.read(ctx, snapshotFile)
	if err != nil {
		return err
	}
	if len(l.journals) == 0 && !l.options.Secrets.Holds(string(old)) {
		return l.files.put(ctx, format1File, contentOf(old))
	}
	return l.files.put(ctx, format1File, func(w io.Writer) error {
		h := header{Format: l.header.Format, Lineage: l.header.Lineage, Serial: l.header.Serial}
		return l.newSealer().writeFile(&lineWriter{out: w}, h, l.opened.entries, l.unread)
	})
}

func (l *log) newSealer() *sealer { return newSealer(l.options, l.sealer.owner, map[fact]string{}) }

// put writes a whole state, sealed again, so secrets that it lacks are dropped.
func (l *log) put(ctx context.Context, name string, state *State, serial int64) (s *sealer, size int, err error) {
	s = l.newSealer()
	err = l.files.put(ctx, name, func(w io.Writer) error {
		out := &lineWriter{out: w}
		defer func() { size = out.size }()
		return s.writeFile(out, header{Format: format, Lineage: l.header.Lineage, Serial: serial}, state.entries, l.unread)
	})
	return s, size, err
}

// entries yields one entry for each record.
func (s *State) entries(line func(kind string, value any) bool) {
	yield := func(e entry) bool { return line(kindBatch, &e) }
	_ = yield(entry{Deployment: &s.Deployment}) &&
		eachRecord(s.Revisions, func(one map[string]*Revision) bool { return yield(entry{Revisions: one}) }) &&
		eachRecord(s.Instances, func(one map[string]*Instance) bool { return yield(entry{Instances: one}) }) &&
		eachRecord(s.Links, func(one map[string]*Link) bool { return yield(entry{Links: one}) })
}

func eachRecord[R any](records map[string]*R, yield func(map[string]*R) bool) bool {
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if !yield(map[string]*R{key: records[key]}) {
			return false
		}
	}
	return true
}

// finish leaves a run's work as one snapshot, or as nothing if nothing is left.
func (l *log) finish(ctx context.Context) error {
	if err := l.trimHistory(ctx); err != nil {
		return err
	}
	l.current.dropUnusedRevisions()
	if l.current.empty() {
		return l.erase(ctx)
	}
	if err := l.snapshot(ctx); err != nil {
		return err
	} else if !l.opened.empty() {
		return l.resealHistory(ctx)
	}
	// After a first run, a copy is more use than the nothing that came before.
	_, _, err := l.put(ctx, previousFile, l.current, l.header.Serial)
	return err
}

// erase goes by way of an empty snapshot, so that the files make sense at each step.
func (l *log) erase(ctx context.Context) error {
	l.current = New()
	if err := l.snapshot(ctx); err != nil {
		return err
	}
	if err := l.files.remove(ctx, previousFile, format1File); err != nil {
		return err
	}
	return l.files.remove(ctx, snapshotFile)
}

func (s *State) dropUnusedRevisions() {
	used := map[string]bool{s.Deployment.Revision: true}
	for _, instance := range s.Instances {
		used[instance.Revision] = true
	}
	for _, link := range s.Links {
		used[link.Revision] = true
	}
	maps.DeleteFunc(s.Revisions, func(name string, _ *Revision) bool { return !used[name] })
}
