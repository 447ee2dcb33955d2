package app

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/llm"
)

func (c *Core) buildEngine(context.Context) (err error) {
	if c.BusinessName == "" {
		return nil
	}
	cfg := dialog.Config{
		Business: c.BusinessName, Number: c.TwilioNumber, Policy: c.Rules, Wording: c.Wording, Mode: dialog.Mode(c.Mode),
		CallDeadline: time.Duration(c.LLMCallDeadline), TextDeadline: time.Duration(c.LLMTextDeadline),
	}
	if c.UsesModel() && c.Model == nil {
		if err := c.Check(config.Model); err != nil {
			return err
		}
		c.Model = c.ConnectModel()
	}
	if c.Model != nil {
		cfg.Model = llm.Recording{Model: c.Model}
	}
	if c.PromptsDir != "" {
		cfg.Prompts = os.DirFS(c.PromptsDir)
	}
	c.Engine, err = dialog.NewEngine(cfg)
	return err
}

// ConnectModel returns the language model that the settings name.
func (o Options) ConnectModel() *llm.Client {
	const maxTokens, retries = 200, 1
	baseURL, key := o.ModelEndpoint()
	return llm.New(llm.Config{
		BaseURL: baseURL, APIKey: key, Model: o.LLMModel, Temperature: float32(o.LLMTemperature.Or(0)),
		MaxTokens: cmp.Or(int(o.LLMMaxTokens), maxTokens), Retries: int(o.LLMRetries.Or(retries)), HTTPClient: o.HTTPClient, Now: time.Now,
	})
}

// tokenPrices defaults to the list prices of the default model.
func (c *Core) tokenPrices() conversation.TokenPrices {
	return conversation.TokenPrices{In: c.LLMInputPrice.Or(0.40), Out: c.LLMOutputPrice.Or(1.60)}
}
