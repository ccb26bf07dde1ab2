package registry

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// contents is what a folder offers: one of the two is set.
type contents struct {
	executable string
	// goPackage is the folder of a main package.
	goPackage string
}

// inspect finds the plugin in a folder, or in its only subfolder, as archives have.
func inspect(dir, name string) (contents, error) {
	files, folders, err := visible(dir)
	if err != nil {
		return contents{}, err
	}
	_, commands, _ := visible(filepath.Join(dir, "cmd"))
	if isMainPackage(dir) {
		return contents{goPackage: dir}, nil
	} else if commands = keepIf(commands, isMainPackage); len(commands) > 0 {
		command, err := choose(commands, name, "commands")
		return contents{goPackage: command}, err
	}
	built, _, _ := visible(filepath.Join(dir, "bin"))
	files = append(files, built...)
	// Archives often lose the permission to execute, so the contents decide.
	programs := keepIf(files, func(path string) bool { return isProgram(path) && filepath.Ext(path) != ".py" })
	python := slices.ContainsFunc(files, func(path string) bool {
		return slices.Contains([]string{"setup.cfg", "pyproject.toml"}, filepath.Base(path)) || filepath.Ext(path) == ".py"
	})
	switch {
	case python && !slices.ContainsFunc(programs, hasPluginName), slices.Contains(folders, filepath.Join(dir, "wheels")):
		return contents{}, errPython
	case len(programs) > 0:
		executable, err := choose(programs, name, "executables")
		return contents{executable: executable}, err
	case len(folders) == 1:
		return inspect(folders[0], name)
	}
	return contents{}, fmt.Errorf("it holds no plugin; it needs an executable named %sNAME, or a main package in Go", executablePrefix)
}

// visible returns the sorted paths in dir, except the hidden ones.
func visible(dir string) (files, folders []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX":
		case entry.IsDir():
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
	}
	return files, folders, err
}

func keepIf(paths []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !wanted(path) })
}

func hasPluginName(path string) bool { return strings.HasPrefix(filepath.Base(path), executablePrefix) }

// choose picks the path whose name fits best.
func choose(paths []string, name, what string) (string, error) {
	named := func(want string) func(string) bool {
		return func(path string) bool { return strings.TrimSuffix(filepath.Base(path), ".exe") == want }
	}
	for _, fits := range []func(string) bool{named(executablePrefix + name), hasPluginName, named(name), func(string) bool { return true }} {
		if fitting := keepIf(paths, fits); len(fitting) == 1 {
			return fitting[0], nil
		}
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return "", fmt.Errorf("it holds several %s (%s); only the plugin's name should start with %s", what, strings.Join(names, ", "), executablePrefix)
}

// isMainPackage also says yes to broken source, which the compiler explains best.
func isMainPackage(dir string) bool {
	found, err := build.ImportDir(dir, 0)
	_, none := errors.AsType[*build.NoGoError](err)
	return found.IsCommand() || err != nil && !none && len(found.InvalidGoFiles) > 0
}

// isProgram recognises ELF, Mach-O and PE files, and scripts that name their interpreter.
func isProgram(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	start := startOf(path, 4)
	return slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ", "#!"},
		func(magic string) bool { return strings.HasPrefix(start, magic) })
}

// startOf returns up to size bytes of a file, and nothing of one that cannot be read.
func startOf(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, size))
	return string(start)
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func compile(ctx context.Context, dir, executable string, arguments []string) error {
	if !isExecutable("go") {
		return errors.New("it is Go source, and there is no go on PATH to build it; install Go, or use a built executable")
	}
	command := exec.CommandContext(ctx, "go", slices.Concat([]string{"build", "-buildvcs=false", "-o", executable}, arguments)...)
	command.Dir = dir
	command.Env = append(command.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	if output, err := command.CombinedOutput(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		const shown = 4000
		text := strings.TrimSpace(string(output))
		fix := "fix the source"
		if len(arguments) > 0 {
			fix += ", or its arguments, which go to go build and not to pip"
		}
		return fmt.Errorf("go build failed (%w); %s:\n%s", err, fix, text[max(0, len(text)-shown):])
	}
	return nil
}
