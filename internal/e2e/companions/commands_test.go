package companions

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/companions/sshtest"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// companionCommands are what the scenarios in testdata/companions add.
var companionCommands = e2e.Commands{
	"ansible": needAnsible,
	"archive": archiveFolder,
	"await":   awaitFile,
	"swept":   expectEmpty,
	"gone":    expectGone,
	"long":    needLong,
	"nowhere": expectNowhere,
	"output":  expectOutput,
	"serve":   serveFolder,
	"sshd":    controlSSHD,
	"without": hideProgram,
}

type sshServers struct{}
type scenarioT struct{}

func setUpCompanions(env *testscript.Env) error {
	env.Values[sshServers{}] = map[string]*sshtest.Server{}
	env.Values[scenarioT{}] = env.T()
	// By default Ansible would use the real home of the user that it logs in as.
	env.Setenv("ANSIBLE_REMOTE_TMP", filepath.Join(env.WorkDir, "ansible-tmp"))
	env.Setenv("ANSIBLE_PYTHON_INTERPRETER", "auto_silent")
	env.Setenv("ANSIBLE_GALAXY_SERVER", env.Getenv("SANDBOX"))
	env.Setenv("PIP_NO_INDEX", "1")
	env.Setenv("PROVISION_SSH_WAIT", "1m")
	return nil
}

func skipScenario(ts *testscript.TestScript, reason string) {
	ts.Value(scenarioT{}).(testscript.T).Skip(reason)
}

// long skips the scenario unless the long suites are wanted.
func needLong(ts *testscript.TestScript, _ bool, _ []string) {
	if !e2e.Long() {
		skipScenario(ts, "Ansible is slow; set PROVISION_LONG=1")
	}
}

// ansible skips the scenario if there is no Ansible.
func needAnsible(ts *testscript.TestScript, _ bool, _ []string) {
	if _, err := exec.LookPath("ansible-playbook"); err != nil {
		skipScenario(ts, "there is no ansible-playbook; install ansible")
	}
}

// sshd start [NAME] starts a server in the folder NAME, or host. It writes the
// inputs user, key and port to ssh.yaml (else NAME_user and so on to NAME.yaml),
// and the secret key_text to ssh-secrets.yaml.
// sshd drop N, sshd refuse [DURATION] and sshd rekey act on host.
func controlSSHD(ts *testscript.TestScript, _ bool, args []string) {
	servers := ts.Value(sshServers{}).(map[string]*sshtest.Server)
	host := servers["host"]
	switch args[0] {
	case "start":
		if _, err := sshtest.Program(); err != nil {
			skipScenario(ts, err.Error())
		}
		name, file, prefix := "host", "ssh", ""
		if len(args) > 1 {
			name, file, prefix = args[1], args[1], args[1]+"_"
		}
		server, err := sshtest.Start(ts.MkAbs(name))
		ts.Check(err)
		ts.Defer(server.Close)
		servers[name] = server
		inputs := fmt.Appendf(nil, "%[1]suser: %[2]q\n%[1]skey: %[3]q\n%[1]sport: %[4]d\n", prefix, server.User, server.KeyPath, server.Port)
		ts.Check(os.WriteFile(ts.MkAbs(file+".yaml"), inputs, 0o600))
		// Keys are often stored without the final newline that OpenSSH needs.
		secrets := fmt.Appendf(nil, "key_text: %q\n", strings.TrimSpace(ts.ReadFile(server.KeyPath)))
		ts.Check(os.WriteFile(ts.MkAbs(file+"-secrets.yaml"), secrets, 0o600))
	case "drop":
		count, err := strconv.Atoi(args[1])
		ts.Check(err)
		host.Drop(count)
	case "refuse":
		ts.Check(host.Refuse())
		if len(args) > 1 {
			duration, err := time.ParseDuration(args[1])
			ts.Check(err)
			timer := time.AfterFunc(duration, func() { _ = host.Listen() }) // the scenario fails if this does
			ts.Defer(func() { timer.Stop() })
		}
	case "rekey":
		ts.Check(host.NewHostKey())
	default:
		ts.Fatalf("sshd has no action %q", args[0])
	}
}

// archive FILE FOLDER packs a folder's content as .tar.gz, or else as zip.
func archiveFolder(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	folder := os.DirFS(ts.MkAbs(args[1]))
	if strings.HasSuffix(args[0], ".tar.gz") {
		compressor := gzip.NewWriter(&packed)
		writer := tar.NewWriter(compressor)
		ts.Check(errors.Join(writer.AddFS(folder), writer.Close(), compressor.Close()))
	} else {
		writer := zip.NewWriter(&packed)
		ts.Check(errors.Join(writer.AddFS(folder), writer.Close()))
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o600))
}

// serve FOLDER serves a folder at $SERVED.
func serveFolder(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	ts.Setenv("SERVED", server.URL)
}

// without PROGRAM takes the folders that hold a program off PATH.
func hideProgram(ts *testscript.TestScript, _ bool, args []string) {
	var kept []string
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(dir, args[0])); err != nil {
			kept = append(kept, dir)
		}
	}
	ts.Setenv("PATH", strings.Join(kept, string(os.PathListSeparator)))
}

// output PATTERN matches the last command's stdout and stderr together.
func expectOutput(ts *testscript.TestScript, negated bool, args []string) {
	if regexp.MustCompile("(?m)"+args[0]).MatchString(ts.ReadFile("stdout")+ts.ReadFile("stderr")) == negated {
		ts.Fatalf("the output matches %q: %t", args[0], negated)
	}
}

// soon fails unless check returns nothing before long. It is for what other
// processes do after the command has ended.
func soon(ts *testscript.TestScript, check func() (problem string)) {
	for deadline := time.Now().Add(time.Minute); check() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s", check())
		}
	}
}

// await FILE waits until a file has content.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	soon(ts, func() string {
		if content, _ := os.ReadFile(ts.MkAbs(args[0])); len(content) == 0 {
			return args[0] + " was not written"
		}
		return ""
	})
}

// gone FILE expects the process whose id is in a file to end.
func expectGone(ts *testscript.TestScript, _ bool, args []string) {
	id := strings.TrimSpace(ts.ReadFile(args[0]))
	if _, err := exec.LookPath("ps"); err != nil {
		skipScenario(ts, "there is no ps; install procps")
	}
	soon(ts, func() string {
		if state, _ := exec.Command("ps", "-o", "stat=", "-p", id).Output(); len(state) > 0 && !bytes.Contains(state, []byte("Z")) {
			return "process " + id + " is still running"
		}
		return ""
	})
}

// swept FOLDER NAME expects nothing in any folder called NAME below FOLDER.
func expectEmpty(ts *testscript.TestScript, _ bool, args []string) {
	soon(ts, func() (problem string) {
		_ = fs.WalkDir(os.DirFS(ts.MkAbs(args[0])), ".", func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Base(filepath.Dir(path)) == args[1] {
				problem = path + " was left behind"
			}
			return nil
		})
		return problem
	})
}

// nowhere FOLDER TEXT expects no file below a folder to hold a text.
func expectNowhere(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[1]) {
			return fmt.Errorf("%s holds %q", path, args[1])
		}
		return err
	}))
}
