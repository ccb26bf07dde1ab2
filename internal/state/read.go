package state

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

const (
	readAttempts = 20
	// transfers bounds the files that are read or removed at once.
	transfers = 16
	// decodeWindow bounds the entries that are decoded but not yet applied.
	decodeWindow = 512
)

// Options say how secrets are kept and who is asking.
type Options struct {
	// Keys defaults to NewKeyring().
	Keys *Keyring
	// Secrets says what to seal, and receives what was sealed before.
	Secrets *secret.Set
	// Command names the holder of the lock, beside user, host, pid and time.
	Command string
}

func (o Options) withDefaults() Options {
	if o.Keys == nil {
		o.Keys = NewKeyring()
	}
	if o.Secrets == nil {
		o.Secrets = secret.NewSet()
	}
	return o
}

// Read returns a deployment's state, or New() if it has none. It takes no lock
// and writes nothing, and is right even during another process's run.
func Read(ctx context.Context, at Location, options Options) (*State, error) {
	if err := at.check(); err != nil {
		return nil, err
	}
	options = options.withDefaults()
	version, err := at.version(ctx)
	for attempt := 0; err == nil && attempt < readAttempts; attempt++ {
		found, loadErr := load(ctx, at, options.Keys, "")
		// A new snapshot takes the journal away from under a reader.
		before := version
		if version, err = at.version(ctx); err == nil && version == before {
			if loadErr != nil {
				return nil, loadErr
			}
			found.restore(options.Secrets)
			return found.state, nil
		}
	}
	if err == nil {
		err = errors.New("it keeps being replaced; try again")
	}
	return nil, fmt.Errorf("read the state in %s: %w", at, err)
}

// stored is a state together with what is known of its files.
type stored struct {
	*opener
	state *State
	// header is zero if there is no snapshot.
	header       header
	snapshotSize int
	// journals are all journal files, even those that a snapshot has absorbed.
	journals []string
	runs     []int
}

// load reads a state. One that has moved is refused, unless to movingTo.
func load(ctx context.Context, at Location, keys *Keyring, movingTo string) (*stored, error) {
	s := &stored{opener: newOpener(), state: New()}
	names, err := at.list(ctx)
	if s.runs = runsAmong(names); err == nil && slices.Contains(names, movedFile) {
		if err := checkMoved(ctx, at, movingTo); err != nil {
			return nil, err
		}
	}
	if err == nil && slices.ContainsFunc(names, isStateFile) {
		err = s.readFiles(ctx, at, keys, names)
	}
	if d, ok := errors.AsType[*damage](err); ok {
		return nil, fmt.Errorf("the state in %s is damaged, and was left as it is: %w. %s", at, d, d.advice(names))
	} else if err != nil {
		return nil, fmt.Errorf("read the state in %s: %w", at, err)
	}
	return s, nil
}

func (s *stored) readFiles(ctx context.Context, at Location, keys *Keyring, names []string) error {
	if !slices.Contains(names, snapshotFile) {
		return &damage{snapshotFile, "it is missing"}
	}
	data, err := at.read(ctx, snapshotFile)
	if err != nil {
		return err
	}
	s.snapshotSize = len(data)
	var lines []line
	if s.header, lines, err = parseFile(snapshotFile, data, false); err != nil {
		return err
	}
	if len(lines) == 0 || lines[len(lines)-1].kind != kindEnd {
		return &damage{snapshotFile, "it is cut short"}
	}
	journal, err := s.readJournal(ctx, at, names)
	if err != nil {
		return err
	}
	var batches []line
	for _, l := range append(lines[:len(lines)-1], journal...) {
		switch l.kind {
		case kindBatch:
			batches = append(batches, l)
		case kindSeal:
			err = s.open(l, keys)
		default:
			err = l.damaged("it is out of place")
		}
		if err != nil {
			return err
		}
	}
	for {
		for window := range slices.Chunk(batches, decodeWindow) {
			if err := s.replay(window); err != nil {
				return err
			}
		}
		if s.state.Sealed = len(s.unread) > 0 && s.leftMarker.Load(); !s.state.Sealed {
			return nil
		}
		known := len(s.meanings)
		if s.learnMarkers(sealedText, deduce(s.state)); len(s.meanings) == known {
			return nil
		}
		s.state = New()
	}
}

// parseFile returns a file's header and the lines after it.
func parseFile(name string, data []byte, mayBeTorn bool) (h header, rest []line, err error) {
	if err := checkFormat(name, data); err != nil {
		return h, nil, err
	}
	lines, err := splitLines(name, data, mayBeTorn)
	if err != nil || len(lines) == 0 {
		return h, nil, err
	}
	if lines[0].kind != kindHeader || json.Unmarshal(lines[0].payload, &h) != nil || h.Format < 1 || h.Lineage == "" {
		return h, nil, lines[0].damaged("it is not a header")
	}
	return h, lines[1:], nil
}

// readJournal returns the lines of the segments that continue the snapshot.
func (s *stored) readJournal(ctx context.Context, at Location, names []string) ([]line, error) {
	var segments []header
	next := s.header
	for _, name := range slices.Sorted(slices.Values(names)) {
		serial, ok := segmentSerial(name)
		if !ok {
			continue
		}
		s.journals = append(s.journals, name)
		if serial > s.header.Serial {
			return nil, &damage{name, "it continues a later snapshot than " + snapshotFile}
		} else if serial == s.header.Serial {
			if next.Segment++; name != next.segmentFile() {
				return nil, &damage{next.segmentFile(), "it is missing"}
			}
			segments = append(segments, next)
		}
	}
	lines := make([][]line, len(segments))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for i, want := range segments {
		group.Go(func() error {
			data, err := at.read(ctx, want.segmentFile())
			if err != nil {
				return err
			}
			var got header
			got, lines[i], err = parseFile(want.segmentFile(), data, i == len(segments)-1)
			if err == nil && len(lines[i]) > 0 && (got.Lineage != want.Lineage || got.segmentFile() != want.segmentFile()) {
				return &damage{want.segmentFile(), "it belongs to another state"}
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(lines...), err
}

// replay decodes lines side by side and applies them in order.
func (s *stored) replay(lines []line) error {
	entries := make([]entry, len(lines))
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), len(lines))
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < len(lines); i += workers {
				if err := json.Unmarshal(lines[i].payload, &entries[i], s.decoding); err != nil {
					return lines[i].damaged(err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, e := range entries {
		batch, err := e.expand(s.state)
		if err != nil {
			return lines[i].damaged(err)
		}
		s.state.Apply(batch)
	}
	return nil
}

// damage is a fault in a file that no crash explains.
type damage struct{ file, fault string }

func (d *damage) Error() string { return d.file + ": " + d.fault }

func (d *damage) advice(names []string) string {
	const (
		backup = "Restore it from a backup if you can. Otherwise keep a copy of the folder, "
		adopt  = "; `provision import` takes back the resources that this forgets"
	)
	switch {
	case strings.HasPrefix(d.file, journalPrefix):
		return backup + "and delete the " + journalPrefix + "* files to go back to the last snapshot" + adopt
	case slices.Contains(names, previousFile):
		return backup + "copy " + previousFile + " over " + snapshotFile + " and delete any " + journalPrefix +
			"* files to go back to before the last run" + adopt
	}
	return backup + "and empty it to start over" + adopt
}
