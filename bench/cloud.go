package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
)

// cloud is a running `provision sandbox serve`.
type cloud struct {
	url     string
	process *exec.Cmd
}

func serve(ctx context.Context, binary string, s stack) (*cloud, error) {
	c := &cloud{process: exec.CommandContext(ctx, binary, "sandbox", "serve", "--latency", s.latency.String(), "--rate-limit", strconv.Itoa(s.rateLimit))}
	output, err := c.process.StdoutPipe()
	if err == nil {
		err = c.process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("read the sandbox's URL: %w", err)
	}
	c.url = strings.TrimSpace(line)
	return c, nil
}

func (c *cloud) stop() {
	_ = c.process.Process.Kill() // it keeps nothing
	_ = c.process.Wait()
}

func (c *cloud) requests(ctx context.Context) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url+"/sandbox/stats", nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var stats struct{ Requests int }
	err = json.NewDecoder(response.Body).Decode(&stats)
	return stats.Requests, err
}
