import { Component } from 'react';

export class Counter extends Component {
  state = { count: 0, unit: 'times' };

  render() {
    return (
      <button className="count" onClick={() => this.setState({ count: this.state.count + 1 })}>
        {this.props.label}: {this.state.count}
      </button>
    );
  }
}
