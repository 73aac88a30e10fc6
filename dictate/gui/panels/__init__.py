"""Dialogs that stand by themselves: settings, first start, help and what was learned."""
