package registry

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxUnpacked = 2 << 30
	maxEntries  = 50_000
	// A tar file has its signature this far in.
	tarMagicOffset = 257
)

var errNotArchive = errors.New("it is neither an executable nor a zip, tar, tar.gz or tar.bz2 archive; check that it is the right file")

// unpack extracts an archive into a new folder, and never writes outside it.
func unpack(ctx context.Context, archive, dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()

	into := &unpacker{root: root}
	switch start := startOf(archive, 512); {
	case strings.HasPrefix(start, "PK"):
		err = into.zip(ctx, archive)
	case strings.HasPrefix(start, "\x1f\x8b"):
		var plain io.Reader
		if plain, err = gzip.NewReader(file); err == nil {
			err = into.tar(ctx, plain)
		}
	case strings.HasPrefix(start, "BZh"):
		err = into.tar(ctx, bzip2.NewReader(file))
	case strings.HasPrefix(start[min(len(start), tarMagicOffset):], "ustar"):
		err = into.tar(ctx, file)
	default:
		return errNotArchive
	}
	if err != nil {
		return fmt.Errorf("the archive cannot be unpacked: %w; get a sound one from its author", err)
	}
	return nil
}

type unpacker struct {
	root    *os.Root
	entries int
	size    int64
}

func (u *unpacker) zip(ctx context.Context, path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(ctx, entry.Name, entry.FileInfo(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(ctx context.Context, stream io.Reader) error {
	for archive := tar.NewReader(stream); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeXGlobalHeader:
		case tar.TypeLink:
			err = fmt.Errorf("%q is a hard link", entry.Name)
		case tar.TypeSymlink:
			err = u.add(ctx, entry.Name, entry.FileInfo(), strings.NewReader(entry.Linkname))
		default:
			err = u.add(ctx, entry.Name, entry.FileInfo(), archive)
		}
		if err != nil {
			return err
		}
	}
}

// add makes one entry. The content of a symbolic link is its target.
func (u *unpacker) add(ctx context.Context, name string, info fs.FileInfo, content io.Reader) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	// Both readers refuse an entry that is longer than it claims to be.
	if u.entries++; u.entries > maxEntries || info.Size() < 0 || info.Size() > maxUnpacked-u.size {
		return fmt.Errorf("it holds more than %d files or %d GiB", maxEntries, maxUnpacked>>30)
	}
	u.size += info.Size()
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q would land outside its folder", name)
	}
	if info.IsDir() {
		return u.root.MkdirAll(filepath.Clean(name), 0o700)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case 0:
		file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	case fs.ModeSymlink:
		return u.link(name, content)
	}
	return fmt.Errorf("%q is not a file, a folder or a link", name)
}

// link allows only links that lead downwards, since no chain of those can escape.
func (u *unpacker) link(name string, content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, 4096))
	if err != nil {
		return err
	}
	target := string(data)
	if !filepath.IsLocal(target) || slices.Contains(strings.Split(filepath.ToSlash(target), "/"), "..") {
		return fmt.Errorf("%q is a link that leads out of its folder", name)
	}
	return u.root.Symlink(target, name)
}
