package core

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// The journal is a line that names its format, then frames: a payload's length, a checksum of that length, the
// payload's checksum, the payload. A payload is a record as JSON, so the field names of record, Resource, Work, Input
// and Error belong to the format, as do the keys of the index. Every later version must open format 1.
const (
	journalFormat = 1
	journalHeader = "provision sandbox, format %d\n"
	frameHeader   = 12
)

var errNewerFormat = errors.New("upgrade provision to open it")

// A journal keeps the cloud in a directory. Each step is one write, so a killed process leaves at worst a torn last frame.
type journal struct {
	path         string
	file         *os.File
	size         int64
	lock         *flock.Flock
	seal, unseal func([]byte) ([]byte, error)
}

// openJournal locks the directory, waiting if need be, and loads what it holds into the store.
func openJournal(ctx context.Context, opts Config, s *Store) (*journal, error) {
	if err := os.MkdirAll(opts.Dir, 0o700); err != nil {
		return nil, err
	}
	j := &journal{
		path: filepath.Join(opts.Dir, "cloud.journal"),
		lock: flock.New(filepath.Join(opts.Dir, "cloud.lock"), flock.SetPermissions(0o600)),
		seal: opts.Seal, unseal: opts.Unseal,
	}
	if _, err := j.lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("wait for the process that is using it: %w", err)
	}
	if err := j.load(s, opts.retention()); err != nil {
		return nil, errors.Join(err, j.lock.Unlock())
	}
	return j, nil
}

func (j *journal) load(s *Store, retention time.Duration) error {
	data, err := os.ReadFile(j.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	live, entries := map[string]*Resource{}, 0
	if err == nil {
		err := j.replay(data, func(rec record) {
			maps.Copy(live, rec.Resources)
			maps.Copy(s.counters, rec.Counters)
			entries += len(rec.Resources)
		})
		if errors.Is(err, errNewerFormat) {
			return err
		} else if err != nil {
			return fmt.Errorf("%s: %w; delete its directory to start with an empty cloud", j.path, err)
		}
	}
	maps.DeleteFunc(live, func(_ string, r *Resource) bool { return r == nil || r.Expired(retention) })
	paths := slices.Sorted(maps.Keys(live)) // In order, every index insertion is an append.
	for _, path := range paths {
		s.set(path, live[path])
	}
	if j.size == 0 || entries > len(live)*3/2 {
		if err := j.compact(s, paths); err != nil {
			return err
		}
	}
	if err := os.Truncate(j.path, j.size); err != nil {
		return err
	}
	j.file, err = os.OpenFile(j.path, os.O_WRONLY, 0o600)
	return err
}

// replay applies each whole frame, and leaves j.size at the end of the last.
func (j *journal) replay(data []byte, apply func(record)) error {
	rest, err := cutHeader(data)
	if err != nil {
		return err
	}
	for {
		j.size = int64(len(data) - len(rest))
		if len(rest) < frameHeader {
			return nil
		}
		damaged := fmt.Errorf("it is damaged at byte %d", j.size)
		if crc32.ChecksumIEEE(rest[:4]) != binary.BigEndian.Uint32(rest[4:]) {
			return damaged
		}
		end := frameHeader + int64(binary.BigEndian.Uint32(rest))
		if int64(len(rest)) < end {
			return nil
		}
		payload := rest[frameHeader:end]
		if crc32.ChecksumIEEE(payload) != binary.BigEndian.Uint32(rest[8:]) {
			return damaged
		}
		if j.unseal != nil {
			if payload, err = j.unseal(payload); err != nil {
				return fmt.Errorf("this key does not open it: %w", err)
			}
		}
		var rec record
		decoder := json.NewDecoder(bytes.NewReader(payload))
		decoder.UseNumber()
		if decoder.Decode(&rec) != nil {
			return errors.New("it is sealed, and needs its key")
		}
		apply(rec)
		rest = rest[end:]
	}
}

func cutHeader(data []byte) (frames []byte, err error) {
	var format int
	end := bytes.IndexByte(data, '\n') + 1
	if _, err := fmt.Sscanf(string(data[:end]), journalHeader, &format); err != nil || format < 1 {
		return nil, errors.New("it is no sandbox journal")
	}
	if format > journalFormat {
		return nil, fmt.Errorf("a newer version wrote it in format %d, and this one reads up to format %d; %w", format, journalFormat, errNewerFormat)
	}
	return data[end:], nil
}

func (j *journal) frame(rec record) ([]byte, error) {
	payload := Encode(rec)
	if j.seal != nil {
		var err error
		if payload, err = j.seal(payload); err != nil {
			return nil, fmt.Errorf("seal a record: %w", err)
		}
	}
	frame := binary.BigEndian.AppendUint32(make([]byte, 0, frameHeader+len(payload)), uint32(len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(payload))
	return append(frame, payload...), nil
}

// compact replaces the file by one that holds only the present state.
func (j *journal) compact(s *Store, paths []string) error {
	records := []record{{Counters: s.counters}}
	for chunk := range slices.Chunk(paths, 256) {
		rec := record{Resources: map[string]*Resource{}}
		for _, path := range chunk {
			rec.Resources[path] = s.items[path]
		}
		records = append(records, rec)
	}
	file, err := os.OpenFile(j.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	w := bufio.NewWriter(file) // It keeps the first error for Flush.
	_, _ = fmt.Fprintf(w, journalHeader, journalFormat)
	j.size = int64(w.Buffered())
	for _, rec := range records {
		frame, err := j.frame(rec)
		if err != nil {
			return err
		}
		_, _ = w.Write(frame)
		j.size += int64(len(frame))
	}
	if err = w.Flush(); err == nil && len(paths) > 0 {
		err = file.Sync() // Or a power cut could leave an empty file in the place of the whole cloud.
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), j.path)
}

func (j *journal) append(rec record) error {
	frame, err := j.frame(rec)
	if err != nil {
		return err
	}
	if _, err := j.file.WriteAt(frame, j.size); err != nil {
		return errors.Join(err, j.file.Truncate(j.size))
	}
	j.size += int64(len(frame))
	return nil
}

func (j *journal) close() error { return errors.Join(j.file.Close(), j.lock.Unlock()) }
