package process

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// killTree ends a process and its descendants. A signal to the process group
// would also hit the plugin and its other operations.
func killTree(root *os.Process) error {
	if runtime.GOOS == "windows" {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root.Pid)).Run()
	}
	children := childrenByParent()
	err := root.Kill()
	for queue := children[root.Pid]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if child, err := os.FindProcess(queue[0]); err == nil {
			_ = child.Kill() // it may have ended by itself
			_ = child.Release()
		}
	}
	return err
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	var child, parent int
	if runtime.GOOS != "linux" {
		table, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
		for line := range bytes.Lines(table) {
			if _, err := fmt.Sscan(string(line), &child, &parent); err == nil {
				children[parent] = append(children[parent], child)
			}
		}
		return children
	}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // "PID (NAME) STATE PARENT ..."
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		var state string
		if _, err := fmt.Sscan(filepath.Base(filepath.Dir(path))+string(afterName), &child, &state, &parent); err == nil {
			children[parent] = append(children[parent], child)
		}
	}
	return children
}
