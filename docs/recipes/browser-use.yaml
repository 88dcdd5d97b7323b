id: my-browser-use-agent
command: [python3, browser_use_agent.py]
secrets: [OPENAI_API_KEY]
capabilities: { takeover: true }
