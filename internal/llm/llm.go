// Package llm is the client of OpenAI-compatible chat models: OpenAI, OpenRouter, NVIDIA NIM and llama.cpp.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/settleline/settleline/dialog"
)

// DefaultModel is quick enough for a call, does not stop to reason, and keeps to schemas and tools.
const DefaultModel = "gpt-4.1-mini"

// Config names a model, and how it is asked.
type Config struct {
	// BaseURL ends in /v1. The default is OpenAI's.
	BaseURL, APIKey, Model string
	Temperature            float32
	MaxTokens              int
	// Retries is how often a request is repeated after a 429, a 5xx or a broken connection.
	Retries    int
	HTTPClient *http.Client
	Now        func() time.Time
}

// Client implements dialog.Model.
type Client struct {
	config  Config
	api     *openai.Client
	breaker breaker
}

// New returns a client. It makes no request.
func New(cfg Config) *Client {
	api := openai.DefaultConfig(cfg.APIKey)
	api.BaseURL = strings.TrimSuffix(cmp.Or(cfg.BaseURL, api.BaseURL), "/")
	if cfg.HTTPClient != nil {
		api.HTTPClient = cfg.HTTPClient
	}
	cfg.Model = cmp.Or(cfg.Model, DefaultModel)
	return &Client{config: cfg, api: openai.NewClientWithConfig(api), breaker: breaker{now: cfg.Now}}
}

const retryPause = 100 * time.Millisecond

// Complete implements dialog.Model. ctx must have a deadline.
func (c *Client) Complete(ctx context.Context, r dialog.ModelRequest) (reply dialog.ModelReply, err error) {
	if !c.breaker.allow() {
		return reply, ErrPaused
	}
	defer func() { c.breaker.record(err) }()
	request := c.request(r)
	for try := 0; ; try++ {
		response, err := c.api.CreateChatCompletion(ctx, request)
		if err == nil {
			return read(response)
		}
		status := statusOf(err)
		if status != 0 { // the library's message quotes the body, which may quote the request
			err = fmt.Errorf("the model answered with status %d", status)
		}
		if try == c.config.Retries || status != 0 && status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(retryPause << try):
		}
	}
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*openai.RequestError](err); ok {
		return failure.HTTPStatusCode
	}
	if failure, ok := errors.AsType[*openai.APIError](err); ok {
		return failure.HTTPStatusCode
	}
	return 0
}

func (c *Client) request(r dialog.ModelRequest) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{Model: c.config.Model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: r.System}, {Role: openai.ChatMessageRoleUser, Content: r.User},
	}}
	c.tune(&request)
	if r.Schema != nil {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema, JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "choice", Schema: r.Schema, Strict: true},
		}
	}
	for _, tool := range r.Tools {
		request.ToolChoice = "required"
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters,
		}})
	}
	for i, call := range r.Earlier {
		id := cmp.Or(call.ID, fmt.Sprint("call_", i))
		request.Messages = append(request.Messages,
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, ToolCalls: []openai.ToolCall{
				{ID: id, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: cmp.Or(call.Arguments, "{}")}},
			}},
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: id, Content: call.Result})
	}
	return request
}

// tune sets the temperature and the token limit in the form that the model takes.
func (c *Client) tune(request *openai.ChatCompletionRequest) {
	for _, prefix := range []string{"o1", "o3", "o4", "gpt-5", "gpt-6"} {
		if strings.HasPrefix(request.Model, prefix) { // a reasoning model refuses both usual fields
			request.MaxCompletionTokens = c.config.MaxTokens
			if request.Model == "gpt-6-sol" || request.Model == "gpt-6-luna" {
				request.ReasoningEffort = "none" // or it takes no tools
			}
			return
		}
	}
	// The library leaves out a temperature of 0, and the server would then use its own.
	request.Temperature = max(c.config.Temperature, math.SmallestNonzeroFloat32)
	request.MaxTokens = c.config.MaxTokens //nolint:staticcheck // not every compatible server knows the newer field
}

// read checks a response with status 200, which some servers give to their errors too.
func read(response openai.ChatCompletionResponse) (dialog.ModelReply, error) {
	reply := dialog.ModelReply{Tokens: dialog.Tokens{In: max(0, response.Usage.PromptTokens), Out: max(0, response.Usage.CompletionTokens)}}
	if len(response.Choices) == 0 {
		return reply, errors.New("the model gave no choices")
	}
	choice := response.Choices[0]
	if choice.Message.Refusal != "" || choice.FinishReason == "error" || choice.FinishReason == openai.FinishReasonContentFilter {
		return reply, errors.New("the model refused or failed")
	}
	if choice.FinishReason == openai.FinishReasonLength {
		return reply, nil // half an answer is none, but the service is well
	}
	reply.Text = choice.Message.Content
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, dialog.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return reply, nil
}
