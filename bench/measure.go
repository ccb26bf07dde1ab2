package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const samplePeriod = 50 * time.Millisecond

// usage is what a command took, with all the processes that it started.
type usage struct {
	wall, cpu time.Duration
	peakBytes int
}

func measure(command *exec.Cmd) (usage, error) {
	var (
		used   usage
		output bytes.Buffer
	)
	command.Stdout, command.Stderr = &output, &output
	began := time.Now()
	if err := command.Start(); err != nil {
		return used, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	samples := time.NewTicker(samplePeriod)
	defer samples.Stop()
	for {
		select {
		case <-samples.C:
			used.peakBytes = max(used.peakBytes, resident(strconv.Itoa(command.Process.Pid)))
		case err := <-ended:
			if err != nil {
				return used, fmt.Errorf("%w\n%s", err, output.Bytes()[max(output.Len()-4000, 0):])
			}
			// Both tools wait for their plugins, so these times include those.
			used.wall, used.cpu = time.Since(began), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
			return used, nil
		}
	}
}

// resident sums the resident memory of a process and its descendants. One that
// ends meanwhile counts as nothing.
func resident(pid string) (total int) {
	if statm, err := os.ReadFile(filepath.Join("/proc", pid, "statm")); err == nil {
		var size, pages int
		if _, err := fmt.Sscan(string(statm), &size, &pages); err == nil {
			total = pages * os.Getpagesize()
		}
	}
	threads, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}
