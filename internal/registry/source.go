package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/gcp-provision/gcp-provision/internal/archive"
	"github.com/gcp-provision/gcp-provision/internal/download"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

var errPython = errors.New("it is a Python plugin, and plugins here are executables that speak gRPC; " +
	"port it to the plugin package (see examples/plugin), or map its operations to scripts")

// source is where a plugin comes from: a URL, or a file or folder.
type source struct {
	location string
	remote   bool
	// name is the plugin's in the blueprint, which helps to pick its executable.
	name      string
	checksum  checksum
	arguments []string
}

func newSource(location, name, sum, arguments string) (s source, err error) {
	s = source{location: location, name: name, remote: strings.Contains(location, "://")}
	file := location
	if s.remote {
		address, err := url.Parse(location)
		if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
			return s, errors.New("a URL must be that of an archive, and start with https:// or http://")
		}
		file = address.Path
	}
	if slices.Contains([]string{".wgn", ".whl", ".egg", ".py"}, path.Ext(file)) {
		return s, errPython
	}
	if s.checksum, err = parseChecksum(sum); err != nil {
		return s, err
	}
	if s.arguments, err = shlex.Split(arguments); err != nil {
		return s, fmt.Errorf("its arguments for go build cannot be split into words (%w); close the quote", err)
	}
	for _, argument := range s.arguments {
		if flag, _, _ := strings.Cut(argument, "="); flag == "-o" || flag == "--o" {
			return s, errors.New("its arguments for go build hold -o; leave that out, as the executable goes into the plugin folder")
		}
	}
	return s, nil
}

// checkLocal makes the checks that change nothing. It returns the executable
// if there is one that can run where it is.
func (s source) checkLocal() (ready string, err error) {
	info, err := os.Stat(s.location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("it does not exist; put the plugin's executable or Go source there, or correct the name")
	case err != nil:
		return "", err
	case info.Mode().IsRegular():
		return "", s.checksum.verify(s.location)
	case !info.IsDir():
		return "", errors.New("it is neither a file nor a folder")
	case s.checksum.want != nil:
		return "", errors.New("it is a folder, and a checksum goes only with an archive or an executable; remove the checksum")
	}
	found, err := inspect(s.location, s.name)
	if err != nil || !isExecutable(found.executable) {
		return "", err
	}
	return found.executable, nil
}

// produce turns a source into an executable, which use may move away.
func (r *Registry) produce(ctx context.Context, from source, use func(executable string) error) error {
	if r.dir == "" {
		return errNoFolder
	}
	if !from.remote {
		if _, err := from.checkLocal(); err != nil {
			return err
		}
	}
	// Working inside the registry lets the result be renamed into place.
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return fmt.Errorf("%w; set %s to a folder that you can write to", err, dirVariable)
	}
	work, err := os.MkdirTemp(r.dir, ".work-")
	if err != nil {
		return fmt.Errorf("%w; set %s to a folder that you can write to", err, dirVariable)
	}
	defer os.RemoveAll(work)
	found, err := from.open(ctx, work)
	if err != nil {
		return err
	}
	executable := executableIn(work)
	if found.goPackage != "" {
		err = compile(ctx, found.goPackage, executable, from.arguments)
	} else {
		err = copyExecutable(found.executable, executable)
	}
	if err != nil {
		return err
	}
	return use(executable)
}

// open downloads and unpacks the source into work, as far as that is needed.
func (s source) open(ctx context.Context, work string) (contents, error) {
	file := s.location
	if s.remote {
		file = filepath.Join(work, "download")
		if err := download.Save(ctx, s.location, file); err != nil {
			return contents{}, err
		}
		if err := s.checksum.verify(file); err != nil {
			return contents{}, err
		}
	} else if info, err := os.Stat(file); err == nil && info.IsDir() {
		return inspect(file, s.name)
	}
	unpacked := filepath.Join(work, "unpacked")
	switch err := archive.UnpackFile(ctx, file, unpacked); {
	case errors.Is(err, archive.ErrFormat) && isProgram(file):
		return contents{executable: file}, nil
	case errors.Is(err, archive.ErrFormat):
		return contents{}, errors.New("it is neither an executable nor a zip, tar, tar.gz or tar.bz2 archive; check that it is the right file")
	case err != nil:
		return contents{}, err
	}
	return inspect(unpacked, s.name)
}

func copyExecutable(from, to string) error {
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	return errors.Join(userfile.Copy(file, from), file.Sync(), file.Close())
}
