"""What an audit is made from: counts, the decisions behind them, and where they came from."""
