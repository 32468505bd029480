"""Works out which mistake a wrong answer makes."""
