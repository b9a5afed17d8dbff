package main

import (
	"context"
	"fmt"
	"os"

	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/serve"
)

func stdioCommand() command {
	return command{summary: "serve MCP on stdin and stdout", settings: true, run: serveStdio}
}

func serveStdio(ctx context.Context, in invocation) error {
	c := in.config
	if c.HTTP.On || c.Connector.URL != "" {
		return serveHTTP(ctx, in)
	}
	a, err := app.New(c, in.logger())
	if err != nil {
		return err
	}
	defer a.Close()
	client := a.Client(fmt.Sprint("mcp:", os.Getpid()))
	defer client.Close()
	return serve.Stdio(ctx, in.stdin, in.stdout, client, serve.Options{Version: version(), Compat: c.Compat, Catalog: a.Catalog})
}
