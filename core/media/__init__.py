"""Images and video: decoding them safely, storing them and sending them."""
