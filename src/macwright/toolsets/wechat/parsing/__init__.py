"""What WeChat's texts, frames and pixels mean. All of it is pure."""
